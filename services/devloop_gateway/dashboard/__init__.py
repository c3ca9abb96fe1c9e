"""The dashboard: a page that runs in the browser, on the REST API."""
