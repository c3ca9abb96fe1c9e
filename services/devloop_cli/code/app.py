"""The commands of `devloop code`. Each is imported only when it runs."""

from cyclopts import App, Parameter

app = App(name="code", default_parameter=Parameter(negative=()))
app.command("devloop_cli.code.analyze:analyze", name="analyze", help="List a repository's packages, routes and files.")
app.command("devloop_cli.code.diagnose:diagnose", name="diagnose", help="Trace failed tests to code and changes.")
app.command("devloop_cli.code.drift:drift", name="drift", help="List the imports that break a module map.")
app.command("devloop_cli.code.search:search", name="search", help="Find files by their paths, symbols and contents.")
app.command("devloop_cli.code.impact:impact", name="impact", help="List what a requirement or a diff touches.")
app.command("devloop_cli.code.tests:select_tests", name="tests", help="List tests to run, and untested criteria.")
app.command("devloop_cli.code.context:context", name="context", help="Pack what an agent should read for a change.")
app.command("devloop_cli.code.web:web", name="web", help="Write a site of the modules, routes, docs and impact.")
