import pytest

from tests.support.repos import Repo

CASES = {
    "vue-router": (
        {
            "src/router.js": """
                import Layout from "./Layout";
                export default [{path: "/users", component: Layout, children: [
                  {path: ":id", component: () => import(/* webpackChunkName: "u" */ "@/views/user")},
                ]}, {path: "/old", redirect: "/users"}];
                const menu = [{path: "/help", children: [{path: "faq"}]}];
            """,
            "src/Layout.vue": "",
            "src/views/user/index.vue": "",
        },
        ["PAGE /users src/Layout.vue", "PAGE /users/:id src/views/user/index.vue", "PAGE /old"],
    ),
    "react-router": (
        {
            "app.tsx": """
                import {Cart} from "./cart";
                const a = <Route path="/shop" element={<Shop/>}>
                  <Route index element={<Home/>}/><Route path={"cart"} element={<Guard><Cart/></Guard>}/>
                </Route>;
                const b = createBrowserRouter([{path: "/admin", children: [{path: "carts", element: <Cart/>}]}]);
            """,
            "cart.tsx": "export const Cart = () => <p/>;",
        },
        ["PAGE /shop", "PAGE /shop", "PAGE /shop/cart cart.tsx", "PAGE /admin/carts cart.tsx"],
    ),
    "next": (
        {
            "package.json": '{"dependencies": {"next": "15"}}',
            "src/app/(shop)/items/[id]/page.tsx": "",
            "src/app/api/cart/route.ts": "export function GET() {}\nexport const POST = GET;",
            "src/app/_private/page.tsx": "",
            "pages/docs/[...slug].js": "",
            "pages/_app.js": "",
        },
        ["PAGE /items/:id", "GET /api/cart", "POST /api/cart", "PAGE /docs/:slug*"],
    ),
    "nuxt": (
        {"package.json": '{"devDependencies": {"nuxt": "3"}}'}
        | dict.fromkeys(["pages/index.vue", "pages/users/[id].vue", "server/api/cart.post.ts"], ""),
        ["PAGE /", "PAGE /users/:id", "POST /api/cart"],
    ),
    "express": (
        {
            "app.js": """
                const app = express();
                app.use("/api", auth, require("./users"));
                app.get("/health", (q, s) => s.end());
                app.get("env"); axios.post("/elsewhere", body);
            """,
            "users.js": """
                const users = require("./controller"), r = express.Router();
                r.route("/users/:id").get(users.show).delete(auth, users.remove);
                module.exports = r;
            """,
            "controller.js": "exports.show = () => {};",
            "app.test.js": "app.get('/only-in-a-test', () => {})",
        },
        ["GET /health", "GET /api/users/:id controller.js", "DELETE /api/users/:id controller.js"],
    ),
    "nest": (
        {"a.ts": "@Controller('users') export class A { @Get(':id') @Auth() one() {} @Post() add() {} other() {} }"},
        ["GET /users/:id", "POST /users"],
    ),
    "flask": (
        {
            "app/__init__.py": "from app.auth import bp as auth\napp.register_blueprint(auth, url_prefix='/auth')",
            "app/auth/__init__.py": "bp = Blueprint('auth', __name__, url_prefix='/replaced')",
            "app/auth/views.py": "from . import bp\n@bp.route('/login', methods=['GET', 'POST'])\ndef login(): ...",
        },
        ["GET /auth/login", "POST /auth/login"],
    ),
    "fastapi": (
        {
            "main.py": """
                from api import items
                OLD = "/v1"
                app.include_router(items.router, prefix=OLD)
                app.include_router(items.router, prefix=settings.API)
            """,
            "api/items.py": "router = APIRouter(prefix='/items')\n@router.get('/{id}')\nasync def one(id): ...",
        },
        ["GET /v1/items/{id}", "GET ${settings.API}/items/{id}"],
    ),
    "django": (
        {
            "site/urls.py": "urlpatterns = [path('shop/', include('shop.urls'))]",
            "shop/urls.py": """
                from . import views
                router.register("carts", views.Carts)
                item = [re_path(r"^edit/$", views.Edit.as_view())]
                urlpatterns = [path("<int:id>/", include(item)), path("api/", include(router.urls))]
            """,
            "shop/views.py": "",
        },
        ["ANY /shop/<int:id>/edit/ shop/views.py", "ANY /shop/api/carts shop/views.py"],
    ),
    "litestar": (
        {
            "app.py": "from litestar import Router\nimport users\napi = Router('/api', route_handlers=[*users.ALL])",
            "users.py": """
                from litestar import Controller, get, post
                ONE = "/{id:int}"
                class Users(Controller):
                    path = "/users"
                    @get(f"{ONE}/tags/{{tag:str}}")
                    async def one(self): ...
                @post()
                async def ping(): ...
                ALL = [Users, ping]
            """,
        },
        ["GET /api/users/{id:int}/tags/{tag:str}", "POST /api"],
    ),
    "litestar, from a function": (
        {
            "app.py": "from litestar import Router\nimport tags\napi = Router('/api', route_handlers=[tags.router()])",
            "tags.py": """
                from litestar import Router, get
                @get()
                async def every(): ...
                def router():
                    return Router("/tags", route_handlers=[every])
            """,
        },
        ["GET /api/tags"],
    ),
    "net/http": (
        {
            "main.go": """
                package main
                import "net/http"
                func main() { mux.HandleFunc("GET /items/{id}", item); http.Handle("/", files); http.Post("/x", a, b) }
            """,
            "item.go": "package main\nfunc item() {}",
        },
        ["GET /items/{id} item.go", "ANY /"],
    ),
    "gin": (
        {
            "go.mod": "module shop",
            "main.go": """
                package main
                import ("github.com/gin-gonic/gin"; "shop/users")
                func main() { v1 := r.Group("/v1"); v1.GET("ping", ping); users.Register(v1.Group("/users")) }
            """,
            "users/users.go": """
                package users
                import "github.com/gin-gonic/gin"
                func Register(g *gin.RouterGroup) { g.POST("", auth, create); c.Set("/not", route) }
            """,
        },
        ["GET /v1/ping", "POST /v1/users"],
    ),
    "chi": (
        {
            "main.go": """
                package main
                import "github.com/go-chi/chi/v5"
                func main() {
                    r.Route("/items", func(r chi.Router) { r.With(page).Get("/{id}", one) })
                    r.Mount("/admin", admin())
                }
                func admin() chi.Router { r.Method("PUT", "/flags", flags); return r }
            """
        },
        ["GET /items/{id}", "PUT /admin/flags"],
    ),
    "spring": (
        {
            "A.java": """
                @RestController @RequestMapping("/users") class A {
                    @GetMapping void all() {}
                    @RequestMapping(value = {"/a", "b"}, method = RequestMethod.POST) void add() {}
                }
            """,
            "B.java": '@FeignClient("b") interface B { @GetMapping("/elsewhere") void b(); }',
        },
        ["GET /users", "POST /users/a", "POST /users/b"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_routes_have_their_full_path_and_the_file_that_serves_them(tmp_path, case):
    (files, expected), framework = CASES[case], case.partition(",")[0]
    analysis = Repo(tmp_path / "shop", files, git=False).analyze()
    routes = [route for file in analysis.files.values() for route in file.routes]
    assert sorted(f"{each.method} {each.path} {each.target}".strip() for each in routes) == sorted(expected)
    assert {each.framework for each in routes} == {framework}
    assert framework in analysis.frameworks


def test_routers_that_mount_each_other_still_list_their_routes(tmp_path):
    code = "a.include_router(b, prefix='/b')\nb.include_router(a, prefix='/a')\n@a.get('/x')\ndef x(): ..."
    [route] = Repo(tmp_path / "shop", {"main.py": code}, git=False).analyze().files["main.py"].routes
    assert route.path.endswith("/a/x")
