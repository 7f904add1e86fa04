import django_common
from django_common import *  # noqa: F403

LANGUAGE_CODE, SITE_ID = "de", 1
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("admin", "auth", "contenttypes", "sessions", "messages")),
    *(f"django.contrib.{name}" for name in ("sites", "humanize", "staticfiles")),
    "django_nyt",
    "mptt",
    "sekizai",
    "sorl.thumbnail",
    "wiki",
    "wiki.plugins.macros",
]
TEMPLATES = django_common.templates([], "sekizai.context_processors.sekizai")
