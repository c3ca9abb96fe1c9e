import pytest

from devloop_indexer.code.redaction import redacted


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'SECRET_KEY = os.environ.get("SECRET_KEY", "VALUE")'),
        ("a.py", 'word = os.getenv("DB_PASSWORD") or "VALUE"'),
        ("a.py", 'DB_PASS = "VALUE"'),
        ("a.js", "const word = process.env.DB_PASSWORD || 'VALUE'"),
        ("a.go", 'const jwtSecret string = "VALUE"'),
        ("a.go", 'var jwtKey = []byte("VALUE")'),
        ("a.go", 'dsn := "root:VALUE@tcp(db:3306)/shop"'),
        ("A.java", 'source.setPassword("VALUE");'),
        ("a.json", '{"password": "VALUE"}'),
        ("A.java", 'String url = "Server=db;User Id=shop;Password=VALUE;Encrypt=true";'),
        ("a.py", 'connect("Driver=x; PWD=VALUE")'),
        ("a.yaml", "url: postgres://shop:VALUE@db/shop"),
        ("a.yaml", "- name: DB_PASSWORD\n  value: VALUE"),
        ("Dockerfile", "ENV DB_PASSWORD VALUE"),
    ],
)
def test_a_credential_is_hidden_in_the_usual_ways_of_writing_one(path, text):
    assert redacted(text.replace("VALUE", "hunter@2x"), path) == text.replace("VALUE", "[redacted]")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'fields = ("password", "email")'),
        ("a.py", 'token = os.getenv("TOKEN", default)'),
        ("a.py", 'if token == "comma": ...'),
        ("a.js", "const pages = ['http://shop:8080', 'help@shop.example']"),
        ("en.json", '{"password": "Enter your password"}'),
        ("a.yaml", "- name: DB_PASSWORD\n  value: ${DB_PASSWORD}"),
    ],
)
def test_code_that_only_speaks_of_credentials_stays(path, text):
    assert redacted(text, path) == text
