from django.urls import include, path

urlpatterns = [
    path("", include("stegoweb.pages.urls")),
]
