from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")
urlpatterns = [
    path("", page, name="hide"),
    path("reveal/", page, name="reveal"),
    path("jobs/<uuid:job_id>/", page, name="job"),
]
