"""The commands of `devloop code`. Each is imported only when it runs."""

from cyclopts import App, Parameter

app = App(name="code", default_parameter=Parameter(negative=()))
app.command("devloop_cli.code.analyze:analyze", name="analyze", help="List a repository's packages, routes and files.")
app.command("devloop_cli.code.diagnose:diagnose", name="diagnose", help="Trace failed tests to code and changes.")
app.command("devloop_cli.code.drift:drift", name="drift", help="List the imports that break a module map.")
