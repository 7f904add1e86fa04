"""Fill the shop, its pages and its blog, and print the rows of the truth."""

from datetime import UTC

import django
from content import Maker, blog_rows, locate, rows


def main() -> None:
    from cartridge.shop.models import Category, Product
    from django.contrib.auth.models import User
    from mezzanine.blog.models import BlogCategory, BlogPost
    from mezzanine.generic.models import Keyword
    from mezzanine.pages.models import RichTextPage

    maker = Maker("cartridge", "uk_UA")
    pages = maker.tree(20, sections=3, depth=3)
    shop, blog = maker.blog(75, categories=4, subcategories=6), maker.blog(30, categories=4, tags=8)
    locate(pages + shop.categories, "/{p.folders}/")
    locate(shop.posts, "/shop/product/{p.slug}/")
    locate(blog.posts, "/blog/{p.slug}/")
    locate(blog.categories, "/blog/category/{p.slug}/")
    locate(blog.tags, "/blog/tag/{p.slug}/")

    saved = {}
    for model, group in ((Category, shop.categories), (RichTextPage, pages)):
        for page in group:
            text = maker.html(page, pages + shop.posts) if model is RichTextPage else maker.sentence()
            saved[page] = model.objects.create(
                title=page.title, slug=page.folders, parent=saved.get(page.parent), content=text
            )
    for item in shop.posts:
        item.kind = "product"
        product = Product.objects.create(
            title=item.title, slug=item.slug, available=True, content=maker.html(item, shop.posts)
        )
        product.variations.create(unit_price=maker.random.randint(20, 900), default=True)
        product.copy_default_variation()
        product.categories.add(saved[item.parent])
        saved[item] = product
    for item in shop.posts[::3]:
        saved[item].related_products.add(*(saved[other] for other in maker.random.sample(shop.posts, 2)))

    RichTextPage.objects.create(title="Блог", slug="blog")
    for model, group in ((BlogCategory, blog.categories), (Keyword, blog.tags)):
        saved |= {label: model.objects.create(title=label.title, slug=label.slug) for label in group}
    for post in blog.posts:
        entry = BlogPost.objects.create(
            title=post.title,
            slug=post.slug,
            user=User.objects.get_or_create(username=post.author)[0],
            publish_date=post.date.replace(tzinfo=UTC),
            content=maker.html(post, blog.posts + shop.posts),
            allow_comments=False,
        )
        entry.categories.add(saved[post.parent])
        for tag in post.tags:
            entry.keywords.create(keyword=saved[tag])

    rows(pages + shop.categories + shop.posts)
    blog_rows(blog, front="/blog/", author="/blog/author/{}/")


if __name__ == "__main__":
    django.setup()
    main()
