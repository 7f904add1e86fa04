from pathlib import Path

import django_common
import oscar
from django_common import *  # noqa: F403
from oscar.defaults import *  # noqa: F403

SITE_ID = 1
OSCAR_SHOP_NAME = "Copper Kettle"
INSTALLED_APPS = [*oscar.INSTALLED_APPS, "sorl.thumbnail"]
MIDDLEWARE = [*django_common.MIDDLEWARE, "oscar.apps.basket.middleware.BasketMiddleware"]
AUTHENTICATION_BACKENDS = [
    "oscar.apps.customer.auth_backends.EmailBackend",
    "django.contrib.auth.backends.ModelBackend",
]
TEMPLATES = django_common.templates(
    [Path(__file__).parent / "templates"],
    "oscar.apps.search.context_processors.search_form",
    "oscar.apps.checkout.context_processors.checkout",
    "oscar.apps.communication.notifications.context_processors.notifications",
    "oscar.core.context_processors.metadata",
)
