<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="3" skipped="0" tests="4" time="0.524" timestamp="2027-01-02T05:55:50.657558+00:00" hostname="ci"><testcase classname="tests.test_refunds" name="test_window" time="0.295"><failure message="json.decoder.JSONDecodeError: Expecting property name enclosed in double quotes: line 1 column 2 (char 1)">tests/test_refunds.py:7: in test_window
    assert refund_window({"policy": "{"}) == 7
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
shop/refunds.py:6: in refund_window
    return json.loads(order["policy"])["days"]
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/__init__.py:346: in loads
    return _default_decoder.decode(s)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/decoder.py:337: in decode
    obj, end = self.raw_decode(s, idx=_w(s, 0).end())
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/decoder.py:353: in raw_decode
    obj, end = self.scan_once(s, idx)
               ^^^^^^^^^^^^^^^^^^^^^^
E   json.decoder.JSONDecodeError: Expecting property name enclosed in double quotes: line 1 column 2 (char 1)</failure></testcase><testcase classname="tests.test_refunds.TestRefund" name="test_policy[x - y]" time="0.001"><failure message="RuntimeError: no refund policy">shop/refunds.py:11: in refund
    return refund_window(order)
           ^^^^^^^^^^^^^^^^^^^^
shop/refunds.py:6: in refund_window
    return json.loads(order["policy"])["days"]
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/__init__.py:346: in loads
    return _default_decoder.decode(s)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/decoder.py:337: in decode
    obj, end = self.raw_decode(s, idx=_w(s, 0).end())
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/decoder.py:355: in raw_decode
    raise JSONDecodeError("Expecting value", s, err.value) from None
E   json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)

The above exception was the direct cause of the following exception:
tests/test_refunds.py:13: in test_policy
    refund({"policy": policy})
shop/refunds.py:13: in refund
    raise RuntimeError("no refund policy") from error
E   RuntimeError: no refund policy</failure></testcase><testcase classname="tests.test_refunds" name="test_fee" time="0.001"><failure message="assert 2 == 3&#10; +  where 2 = fee(1)">tests/test_refunds.py:17: in test_fee
    assert fee(1) == 3
E   assert 2 == 3
E    +  where 2 = fee(1)</failure></testcase><testcase classname="tests.test_refunds" name="test_passes" time="0.000" /></testsuite></testsuites>