"""Fill Zinnia, and print the rows of the truth."""

import django
from content import AUTHORS, Maker, blog_rows, locate, row


def main() -> None:
    from django.contrib.sites.models import Site
    from zinnia.managers import PUBLISHED
    from zinnia.models import Author, Category, Entry

    maker = Maker("zinnia", "it_IT")
    blog = maker.blog(42, categories=5, subcategories=3, tags=10)
    locate(blog.posts, "/{p.date:%Y/%m/%d}/{p.slug}/")
    for tag in blog.tags:
        tag.url = f"/tags/{tag.title.lower()}/"
    Site.objects.update(name=maker.home.title)
    authors = {name: Author.objects.create(username=name) for name in AUTHORS}
    categories = {}
    for page in blog.categories:
        parent = Category.objects.filter(slug=page.parent.slug).first()
        categories[page] = Category.objects.create(
            title=page.title, slug=page.slug, description=maker.sentence(), parent=parent
        )
        page.url = categories[page].get_absolute_url()
    for post in blog.posts:
        entry = Entry.objects.create(
            title=post.title,
            slug=post.slug,
            status=PUBLISHED,
            content=maker.html(post, blog.posts),
            tags="".join(f"{tag.title.lower()}," for tag in post.tags),
            creation_date=post.date,
            publication_date=post.date,
        )
        entry.sites.add(Site.objects.get())
        entry.authors.add(authors[post.author])
        entry.categories.add(categories[post.parent])
        Entry.objects.filter(pk=entry.pk).update(last_update=post.date)
    blog_rows(
        blog,
        "/categories/",
        author="/authors/{}/",
        dates=["/{:%Y}/", "/{:%Y/%m}/", "/{:%Y/%m/%d}/"],
        tag_index="/tags/",
        author_index="/authors/",
    )
    row("/sitemap/", "/", "list")


if __name__ == "__main__":
    django.setup()
    main()
