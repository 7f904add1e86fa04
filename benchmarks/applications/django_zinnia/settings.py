import django_common
from django_common import *  # noqa: F403

LANGUAGE_CODE, TIME_ZONE, USE_L10N, SITE_ID = "it", "UTC", True, 1
# Django 2.2 takes no Path here.
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{django_common.SITE}/db.sqlite3"}}
STATIC_ROOT, MEDIA_ROOT = str(django_common.STATIC_ROOT), str(django_common.MEDIA_ROOT)
WHITENOISE_ROOT = None
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("admin", "auth", "contenttypes", "sessions", "messages")),
    *(f"django.contrib.{name}" for name in ("sites", "staticfiles")),
    "django_comments",
    "mptt",
    "tagging",
    "zinnia",
]
TEMPLATES = django_common.templates([], "zinnia.context_processors.version")
# Saving a post must not call other hosts.
ZINNIA_PING_EXTERNAL_URLS = ZINNIA_SAVE_PING_DIRECTORIES = False
