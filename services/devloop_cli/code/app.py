"""The commands of `devloop code`. Each is imported only when it runs."""

from cyclopts import App, Parameter

app = App(name="code", default_parameter=Parameter(negative=()))
app.command("devloop_cli.code.analyze:analyze", name="analyze", help="List a repository's packages, routes and files.")
