<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="3" failures="2" errors="0" time="0.033325421">
    <testsuite name="vitest/coupon.test.ts" timestamp="2027-01-02T05:56:05.585Z" hostname="ci" tests="3" failures="2" errors="0" skipped="0" time="0.033325421">
        <testcase classname="vitest/coupon.test.ts" name="coupon &gt; takes any code" time="0.022990137">
            <failure message="unknown coupon X" type="RangeError">
RangeError: unknown coupon X
 ❯ discount src/coupon.ts:3:11
 ❯ vitest/coupon.test.ts:6:12
            </failure>
        </testcase>
        <testcase classname="vitest/coupon.test.ts" name="coupon &gt; gives twenty" time="0.002850434">
            <failure message="expected 10 to be 20 // Object.is equality" type="AssertionError">
AssertionError: expected 10 to be 20 // Object.is equality

- Expected
+ Received

- 20
+ 10

 ❯ vitest/coupon.test.ts:9:30
            </failure>
        </testcase>
        <testcase classname="vitest/coupon.test.ts" name="coupon &gt; passes" time="0.000153669">
        </testcase>
    </testsuite>
</testsuites>
