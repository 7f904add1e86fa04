from django.urls import include, path

urlpatterns = [
    path("admin/", include("coderedcms.admin_urls")),
    path("search/", include("coderedcms.search_urls")),
    path("", include("coderedcms.urls")),
]
