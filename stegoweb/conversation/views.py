from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

import stego
from stegoweb.catalog import services as catalog
from stegoweb.jobs.owners import visitor_required

from .installing import APP_NAME


@require_safe
@visitor_required
def page(request: HttpRequest) -> HttpResponse:
    offered = {model.method for model in catalog.offered_models()}
    context = {
        "app_name": APP_NAME,
        "methods": [info for info in stego.list_methods() if info.name in offered],
        "limits": stego.limits,
    }
    return render(request, "conversation/page.html", context)
