import django_common
from django_common import *  # noqa: F403
from mezzanine.utils.conf import set_dynamic_settings

LANGUAGE_CODE, LANGUAGES = "uk", [("uk", "Українська")]
SITE_ID, USE_TZ, TIME_ZONE, USE_I18N, DEBUG = 1, True, "UTC", True, False
SITE_TITLE, SITE_TAGLINE = "Крамниця", ""
SHOP_CURRENCY_LOCALE = "uk_UA.UTF-8"
SHOP_PER_PAGE_CATEGORY = 6
COMMENTS_USE_RATINGS = SHOP_USE_RATINGS = False
PACKAGE_NAME_FILEBROWSER, PACKAGE_NAME_GRAPPELLI = "filebrowser_safe", "grappelli_safe"
AUTHENTICATION_BACKENDS = ["mezzanine.core.auth_backends.MezzanineBackend"]
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("admin", "auth", "contenttypes", "sessions", "messages")),
    *(f"django.contrib.{name}" for name in ("redirects", "sites", "sitemaps", "staticfiles")),
    *(f"mezzanine.{name}" for name in ("boot", "conf", "core", "generic", "pages")),
    "cartridge.shop",
    *(f"mezzanine.{name}" for name in ("blog", "forms", "galleries")),
]
OPTIONAL_APPS = [PACKAGE_NAME_FILEBROWSER, PACKAGE_NAME_GRAPPELLI]
MIDDLEWARE = [
    *django_common.MIDDLEWARE,
    "cartridge.shop.middleware.ShopMiddleware",
    "mezzanine.core.request.CurrentRequestMiddleware",
    "mezzanine.core.middleware.SitePermissionMiddleware",
    "mezzanine.pages.middleware.PageMiddleware",
]
TEMPLATES = django_common.templates(
    [],
    "django.template.context_processors.static",
    "django.template.context_processors.media",
    "mezzanine.conf.context_processors.settings",
    "mezzanine.pages.context_processors.page",
)
DATABASES = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(django_common.SITE / "db.sqlite3")}
}
set_dynamic_settings(globals())
