import sys
from importlib.resources import files

import django_common
from django_common import *  # noqa: F403

# The page types are those of a new project: its application `website`.
sys.path.append(str(files("coderedcms") / "project_template" / "basic"))
BASE_DIR = django_common.SITE
WAGTAIL_SITE_NAME, WAGTAILADMIN_BASE_URL = "Company", "http://127.0.0.1"
WAGTAIL_ENABLE_UPDATE_CHECK = WAGTAIL_CACHE = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = [
    *("website", "coderedcms", "django_bootstrap5", "modelcluster", "taggit", "wagtailcache", "wagtailseo"),
    *(f"wagtail.contrib.{name}" for name in ("forms", "redirects", "settings", "table_block")),
    *(f"wagtail.{name}" for name in ("embeds", "sites", "users", "snippets", "documents", "images")),
    *("wagtail.search", "wagtail", "wagtail.admin"),
    *(f"django.contrib.{name}" for name in ("admin", "auth", "contenttypes", "sessions", "messages")),
    *(f"django.contrib.{name}" for name in ("staticfiles", "sitemaps")),
]
TEMPLATES = django_common.templates([], "wagtail.contrib.settings.context_processors.settings")
