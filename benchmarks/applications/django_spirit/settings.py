import django_common
from django_common import *  # noqa: F403

LANGUAGE_CODE, TIME_ZONE = "es", "UTC"
ST_SITE_URL = "http://127.0.0.1"
LOGIN_URL = "spirit:user:auth:login"
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("admin", "auth", "contenttypes", "sessions", "messages")),
    *(f"django.contrib.{name}" for name in ("humanize", "staticfiles")),
    *(f"spirit.{name}" for name in ("core", "admin", "search", "user", "user.admin", "user.auth")),
    *(f"spirit.{name}" for name in ("category", "category.admin", "topic", "comment")),
    *(
        f"spirit.topic.{name}"
        for name in ("admin", "favorite", "moderate", "notification", "private", "unread")
    ),
    *(f"spirit.comment.{name}" for name in ("bookmark", "flag", "flag.admin", "history", "like", "poll")),
    "djconfig",
    "haystack",
]
MIDDLEWARE = [*django_common.MIDDLEWARE, "djconfig.middleware.DjConfigMiddleware"]
TEMPLATES = django_common.templates([], "djconfig.context_processors.config")
CACHES = {
    name: {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "TIMEOUT": None}
    for name in ("default", "st_rate_limit")
}
