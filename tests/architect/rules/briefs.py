"""Briefs written for these tests."""

MARKET = """# Tool rental marketplace
## Renter
### Listings
- Renters can search listings by category and distance.
- Renters can view a listing with its photos, price and deposit.
### Rentals
- Renters can request a rental for a date range.
- Renters can extend a rental by at most 7 days.
### Reviews
- Renters can write a review after a rental.
## Owner
### Manage listings
- Owners can create a listing with a title, description, daily price and photos.
- Owners can edit their own listing.
- Each photo must be smaller than 5 MB.
### Rental requests
- Owners can approve or reject a rental.
### Payouts
- Owners receive a payout within 3 days after a rental ends.
## Sign up
- Visitors can sign up with an email address.
## Login
- Users can log in with Google.
## Forgot password
- Users can reset their password.
## Admin
- Admins can hide a listing.
- Admins can delete a review.
- Admins can suspend a user.
## Constraints
- The backend uses Node.js 20 and SQLite.
- Payments go through Stripe.
- The system must support 5,000 concurrent users.
- Must comply with GDPR.
"""

REPAIRS = """# 园区报修系统
## 员工端
- 员工可以用手机号登录。
- 连续 5 次登录失败后锁定账号 30 分钟。
- 员工可以提交工单，填写位置、故障描述和照片。
- 员工可以查看自己的工单。
- 员工可以评价工单。
## 维修工端
- 维修人员可以查看待处理工单。
- 维修人员可以关闭工单。
- 维修人员可以领取备件。
## 管理后台
- 管理员可以分配工单。
- 管理员可以新增、修改和删除备件。
- 管理员可以导出月度统计报表。
- 工单超过 24 小时未处理，系统自动发送短信提醒主管。
- 只有管理员可以删除工单。
## 非功能需求
- 工单列表的响应时间不超过 1 秒。
- 系统可用性达到 99.9%。
- 界面要简洁美观。
## 技术约束
- 前端使用 Vue 3，后端使用 Spring Boot。
- 数据不得出境。
"""

GYM = """# Climbing gym
- Members can register with an email and password.
- Members can log in with a password.
- Members can sign in with an SMS code.
- Lock an account after 5 failed logins.
- Members can reset a forgotten password by email.
- Members can browse classes by day and level.
- Members can book a class.
- Members can cancel their own booking up to 2 hours before the class.
- Coaches can create a class with a title, start time, level and capacity.
- Coaches can edit a class.
- Coaches can delete a class.
- Members can buy a monthly pass by card.
- Only managers can refund a pass.
- Managers can view a monthly revenue report.
- Send a reminder one hour before each class.
- The app should be fast and easy to use.
- Pages must load within 2 seconds.
- Use React for the front end and Django for the back end.
- Store data in PostgreSQL, not MongoDB.
- Deploy on AWS with Docker.
- Never store card numbers.
"""
