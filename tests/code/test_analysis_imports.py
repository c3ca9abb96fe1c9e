import json

import pytest

from tests.support.repos import Repo


@pytest.fixture
def analyze(tmp_path):
    return lambda files: Repo(tmp_path / "shop", files, git=False).analyze()


def outcomes(analysis, path):
    return {each.text: list(each.targets) or each.resolution for each in analysis.files[path].imports}


def test_relative_specifiers_find_endings_index_files_and_the_source_of_compiled_names(analyze):
    analysis = analyze(
        {
            "src/main.ts": """
                import a from "./a";
                import "./b.js";
                import c = require("./c");
                const d = () => import("./d.vue?raw");
                import logo from "./logo.png";
                import gone from "./gone";
                import React from "react";
                // import no from "./comment";
            """,
            "src/a.tsx": "",
            "src/b.ts": "",
            "src/c/index.js": "",
            "src/d.vue": "<template/>",
            "src/logo.png": b"\x89PNG\0",
        }
    )
    assert outcomes(analysis, "src/main.ts") == {
        "./a": ["src/a.tsx"],
        "./b.js": ["src/b.ts"],
        "./c": ["src/c/index.js"],
        "./d.vue?raw": ["src/d.vue"],
        "./logo.png": "skipped",
        "./gone": "unresolved",
        "react": "external",
    }
    assert analysis.importers["src/b.ts"] == ("src/main.ts",)


def test_tsconfig_paths_are_inherited_and_count_from_the_file_that_sets_them(analyze):
    analysis = analyze(
        {
            "config/base.json": """{
                // A comment, and a URL that only looks like one.
                "$schema": "https://example.com/*", "extends": "../app/tsconfig.json",
                "compilerOptions": {"baseUrl": "..", /* more */ "paths": {
                    "~/*": ["nowhere/*", "lib/*"], "~/ui/*": ["ui/*"],
                }},
            }""",
            "app/tsconfig.json": '{"extends": "../config/base"}',
            "app/main.ts": 'import "~/money"; import "~/ui/button"; import "lib/money"; import "~/no"; import "vue";',
            "lib/money.ts": "",
            "lib/ui/button.ts": "",
            "ui/button.ts": "",
        }
    )
    assert outcomes(analysis, "app/main.ts") == {
        "~/money": ["lib/money.ts"],
        "~/ui/button": ["ui/button.ts"],
        "lib/money": ["lib/money.ts"],
        "~/no": "unresolved",
        "vue": "external",
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "vite.config.ts",
            "export default {resolve: {alias: {ui: fileURLToPath(new URL('./x/ui', import.meta.url))}}}",
        ),
        ("vite.config.js", "export default {resolve: {alias: [{find: /^ui\\/(.*)/, replacement: '/x/ui/$1'}]}}"),
        ("vite.config.mjs", "const x = resolve(__dirname, 'x'); export default {resolve: {alias: {ui: `${x}/ui`}}}"),
        ("vue.config.js", "module.exports = {chainWebpack: c => c.resolve.alias.set('a', 'b').set('ui', at('x/ui'))}"),
        ("build/webpack.base.js", "module.exports = {resolve: {alias: {'ui': path.join(__dirname, '..', 'x', 'ui')}}}"),
        ("build/webpack.base.js", "module.exports = {resolve: {alias: {'ui': resolve('x/ui')}}}"),
        ("next.config.js", "config.resolve.alias['ui'] = path.resolve('x/ui')"),
    ],
)
def test_a_bundlers_alias_is_read(analyze, name, text):
    analysis = analyze({name: text, "package.json": "{}", "src/a.js": "import 'ui/button'", "x/ui/button.js": ""})
    assert analysis.imports["src/a.js"] == ("x/ui/button.js",)


@pytest.mark.parametrize(
    "workspaces",
    [{"package.json": '{"workspaces": ["packages/*"]}'}, {"pnpm-workspace.yaml": "packages:\n  - packages/*"}],
)
def test_a_workspace_package_resolves_to_its_sources_and_a_fixture_captures_nothing(analyze, workspaces):
    exports = {".": {"types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"}, "./icons/*": "./art/*.js"}
    analysis = analyze(
        workspaces
        | {
            "packages/ui/package.json": json.dumps({"name": "@shop/ui", "exports": exports}),
            "packages/ui/src/index.ts": "",
            "packages/ui/art/cart.js": "",
            "packages/core/package.json": '{"name": "core", "main": "start.js"}',
            "packages/core/start.js": "",
            "packages/app/package.json": '{"imports": {"#db/*": "./db/*.js"}}',
            "packages/app/db/pool.ts": "",
            "packages/app/a.ts": """
                import "@shop/ui"; import "@shop/ui/icons/cart"; import "core"; import "#db/pool"; import "react";
            """,
            "fixtures/react/package.json": '{"name": "react"}',
            "fixtures/react/index.js": "",
        }
    )
    assert outcomes(analysis, "packages/app/a.ts") == {
        "@shop/ui": ["packages/ui/src/index.ts"],
        "@shop/ui/icons/cart": ["packages/ui/art/cart.js"],
        "core": ["packages/core/start.js"],
        "#db/pool": ["packages/app/db/pool.ts"],
        "react": "external",
    }
    assert analysis.files["packages/app/db/pool.ts"].package == "packages/app"


def test_an_importer_of_a_name_reaches_its_definition_through_barrels_even_circular_ones(analyze):
    analysis = analyze(
        {
            "index.ts": 'export * from "./money"; export {default as Cart} from "./cart"; export * from "./other";',
            "money/index.ts": 'export * from ".."; export {sum as total}; import {sum} from "./sum";',
            "money/sum.ts": "export const sum = 1;",
            "cart.ts": "export default class {}",
            "other.ts": 'export const other = 1; export {loop} from "./index";',
            "a.ts": 'import {total, Cart} from "./index";',
            "b.ts": 'import {missing, loop} from "./index";',
            "old/index.js": "module.exports = {User: require('./user'), Role: require('./role')};",
            "old/user.js": "",
            "old/role.js": "",
            "c.js": "const {User} = require('./old');",
        }
    )
    assert analysis.imports["a.ts"] == ("index.ts", "money/sum.ts", "cart.ts")
    assert analysis.imports["b.ts"][0] == "index.ts"
    assert analysis.imports["c.js"] == ("old/index.js", "old/user.js")


def test_an_import_of_many_files_reaches_each(analyze):
    analysis = analyze(
        {
            "a.js": r"require.context('./parts', true, /\.js$/)",
            "b.js": "import.meta.glob('./parts/*.{js,css}')",
            "c.js": "import(`./parts/${name}.css`)",
            **dict.fromkeys(["parts/one.js", "parts/one.css", "parts/deep/two.js"], ""),
        }
    )
    assert analysis.imports["a.js"] == ("parts/deep/two.js", "parts/one.js")
    assert analysis.imports["b.js"] == ("parts/one.css", "parts/one.js")
    assert analysis.imports["c.js"] == ("parts/one.css",)


def test_a_nuxt_template_uses_components_without_importing_them(analyze):
    analysis = analyze(
        {
            "package.json": '{"dependencies": {"nuxt": "3"}}',
            "pages/index.vue": "<template>\n<CartTotal/><user-card/><el-button/></template>",
            "components/cart/Total.vue": "",
            "components/UserCard.vue": "",
        }
    )
    assert analysis.imports["pages/index.vue"] == ("components/cart/Total.vue", "components/UserCard.vue")


def test_python_imports_resolve_in_src_layouts_and_namespace_packages(analyze):
    analysis = analyze(
        {
            "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["alembic>=1"]',
            "src/shop/__init__.py": "from .cart import Cart",
            "src/shop/cart.py": "class Cart: ...",
            "src/shop/json.py": "",
            "src/shop/pay/card.py": "from .. import cart\nfrom . import bank\nfrom .gone import x\nimport json",
            "src/shop/pay/bank.py": "",
            "plugins/acme/tax/rates.py": "",
            "alembic/env.py": "from alembic import op",
            "scripts/redis.py": "import redis",
            "tests/test_cart.py": "from shop import Cart\nimport acme.tax.rates as r\nimport shop.gone\nimport redis",
        }
    )
    assert outcomes(analysis, "src/shop/pay/card.py") == {
        "..": ["src/shop/cart.py"],
        ".": ["src/shop/pay/bank.py"],
        ".gone": "unresolved",
        "json": "external",
    }
    assert outcomes(analysis, "tests/test_cart.py") == {
        "shop": ["src/shop/__init__.py", "src/shop/cart.py"],
        "acme.tax.rates": ["plugins/acme/tax/rates.py"],
        "shop.gone": "unresolved",
        "redis": "external",
    }
    assert outcomes(analysis, "alembic/env.py") == {"alembic": "external"}
    assert outcomes(analysis, "scripts/redis.py") == {"redis": "external"}


def test_a_go_file_reaches_only_the_files_whose_names_it_uses(analyze):
    analysis = analyze(
        {
            "go.mod": "module example.com/shop\n",
            "main.go": """
                package main
                import ("fmt"; "example.com/shop/go-store"; _ "example.com/shop/driver"; "example.com/shop/gone")
                func run(db *store.DB) { unused := 1; fmt.Println(db.Find(), limit, unused) }
            """,
            "limit.go": "package main\nconst limit = 3",
            "unused.go": "package main\nfunc unused() {}",
            "go-store/db.go": "package store\ntype DB struct{}",
            "go-store/find.go": "package store\nfunc (d *DB) Find() int { return 1 }",
            "go-store/other.go": "package store\ntype Other struct{}\nfunc (o Other) Find() {}",
            "go-store/db_test.go": 'package store_test\nimport s "example.com/shop/go-store"\nvar o s.Other',
            "driver/driver.go": "package driver",
        }
    )
    assert outcomes(analysis, "main.go") == {
        "fmt": "external",
        "example.com/shop/go-store": ["go-store/db.go", "go-store/find.go"],
        "example.com/shop/driver": ["driver/driver.go"],
        "example.com/shop/gone": "unresolved",
        "limit": ["limit.go"],
    }
    assert analysis.imports["go-store/db_test.go"] == ("go-store/other.go",)


@pytest.mark.parametrize(
    "use",
    [
        "func run() { store.Open().Refund() }",
        "func (h *handler) run() { h.db.Refund() }",
        "func run() { handler := &handler{}; handler.db.Refund() }",
        "func run(w wrapper) { w.Refund() }",
        "func run(s source) { s.All()[0].Refund() }",
        "func run() { shared.Refund() }",
    ],
)
def test_a_go_method_is_reached_through_the_declarations_that_lead_to_its_type(analyze, use):
    imported = 'import "example.com/shop/store"\n'
    analysis = analyze(
        {
            "go.mod": "module example.com/shop\n",
            "web/use.go": f"package web\n{imported * ('store.' in use)}{use}",
            "web/types.go": f"""package web\n{imported}
                type handler struct {{ db *store.DB; other store.Other; next *handler }}
                type wrapper struct {{ *store.DB }}
                type source interface {{ All() []store.DB }}
                var shared = store.Open()
            """,
            "store/db.go": "package store\ntype DB struct{}\nfunc Open() *DB { return nil }",
            "store/refund.go": "package store\nfunc (d *DB) Refund() {}",
            "store/close.go": "package store\nfunc (d *DB) Close() {}",
            "store/other.go": "package store\ntype Other struct{}\nfunc (o Other) Refund() {}",
        }
    )
    assert analysis.importers["store/refund.go"] == ("web/use.go",)
    assert analysis.importers["store/close.go"] == ()
    assert analysis.importers["store/other.go"] == ("web/types.go",)


def test_java_types_resolve_by_import_then_package_then_wildcard(analyze):
    analysis = analyze(
        {
            "web/Shop.java": """
                package shop;
                import java.util.List;
                import shop.model.*;
                import static shop.util.Money.round;
                import shop.model.Gone;
                class Shop { Cart cart; Order order; int tax = Rates.of(); shop.util.Clock clock; }
            """,
            "web/Cart.java": "package shop; class Cart {}",
            "web/Rates.java": "package shop; class Rates {}",
            "admin/Rates.java": "package shop; class Rates {}",
            **{f"model/{name}.java": f"package shop.model; class {name} {{}}" for name in ("Cart", "Order", "User")},
            **{f"util/{name}.java": f"package shop.util; class {name} {{}}" for name in ("Money", "Clock")},
        }
    )
    assert outcomes(analysis, "web/Shop.java") == {
        "java.util.List": "external",
        "shop.model.*": ["model/Order.java"],
        "shop.util.Money.round": ["util/Money.java"],
        "shop.model.Gone": "unresolved",
        "Cart": ["web/Cart.java"],
        "Rates": ["web/Rates.java"],
        "shop.util.Clock": ["util/Clock.java"],
    }
