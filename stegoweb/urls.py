from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("accounts/", include("stegoweb.accounts.urls")),
    path("admin/", admin.site.urls),
    path("api/", include("stegoweb.api.urls")),
    path("contacts/", include("stegoweb.contacts.urls")),
    path("conversation/", include("stegoweb.conversation.urls")),
    path("history/", include("stegoweb.history.urls")),
    path("", include("stegoweb.pages.urls")),
]
