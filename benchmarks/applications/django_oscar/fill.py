"""Stock the shop, then print a row for each page that its database implies."""

import shutil
from itertools import product as pairs

import django
from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles import finders
from django.urls import reverse
from oscar.core.loading import get_class

SHELVES = {
    "Cookware > Pans > Frying pans": ["skillet", "crêpe pan", "wok"],
    "Cookware > Pans > Saucepans": ["milk pan", "stockpot", "steamer"],
    "Cookware > Bakeware": ["loaf tin", "tart ring", "muffin tray"],
    "Utensils > Knives": ["paring knife", "cleaver"],
    "Utensils > Spoons & whisks": ["ladle", "balloon whisk", "skimmer"],
    "Tableware > Jugs": ["cream jug", "pitcher"],
    "Tableware > Bowls": ["salad bowl", "sugar bowl"],
    "Storage": ["bread bin", "tea caddy"],
}


def objects(name: str):
    return apps.get_model(name).objects


def fill() -> None:
    settings.MEDIA_ROOT.mkdir(parents=True)
    shutil.copy(finders.find("oscar/img/image_not_found.jpg"), settings.MEDIA_ROOT)
    shelve = get_class("catalogue.categories", "create_from_breadcrumbs")
    partner = objects("partner.Partner").create(name="Foundry")
    metals = [objects("catalogue.ProductClass").create(name=name) for name in ("Copper", "Steel", "Enamel")]
    sale = objects("offer.Range").create(name="Spring sale")
    for shelf, things in SHELVES.items():
        category = shelve(shelf)
        for thing, metal in pairs(things, metals):
            item = objects("catalogue.Product").create(
                title=f"{metal.name} {thing}", product_class=metal, description=f"A {thing} that lasts."
            )
            item.categories.add(category)
            item.stockrecords.create(
                partner=partner, partner_sku=item.pk, price=5 + item.pk * 7 % 70, num_in_stock=item.pk % 13
            )
            if item.pk % 7 == 0:
                item.reviews.create(
                    title=f"My new {thing}",
                    body="I use it daily.",
                    score=1 + item.pk % 5,
                    name="Pat",
                    status=1,
                )
            if item.pk % 11 == 0:
                sale.add_product(item)
    objects("offer.ConditionalOffer").create(
        name="A tenth off in spring",
        condition=objects("offer.Condition").create(range=sale, type="Count", value=1),
        benefit=objects("offer.Benefit").create(range=sale, type="Percentage", value=10),
    )


def rows():
    yield "/", "", "redirect"
    yield reverse("catalogue:index"), "", "home"
    yield reverse("offer:list"), "", "index"
    for name in ("customer:login", "password-reset", "basket:summary", "search:search"):
        yield reverse(name), "", "service-orphan"
    for offer in objects("offer.ConditionalOffer").all():
        yield offer.get_absolute_url(), reverse("offer:list"), "offer"
    for category in objects("catalogue.Category").all():
        parent = objects("catalogue.Category").get_parent(category)
        yield category.get_absolute_url(), parent.get_absolute_url() if parent else "", "category"
    for item in objects("catalogue.Product").all():
        url = item.get_absolute_url()
        yield url, item.categories.get().get_absolute_url(), "product"
        for review in item.reviews.all():
            yield reverse("catalogue:reviews-list", args=[item.slug, item.pk]), url, "reviews-orphan"
            yield review.get_absolute_url(), url, "review-orphan"


if __name__ == "__main__":
    django.setup()
    fill()
    for row in rows():
        print(*row, sep="\t")
