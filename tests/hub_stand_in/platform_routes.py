"""What a running Space talks to: the login, and ZeroGPU's scheduler, which here never has a GPU to lend."""

from urllib.parse import urlencode

from tests.hub_stand_in.routing import Reply, route
from tests.hub_stand_in.store import Refusal


@route("GET", "/.well-known/openid-configuration")
def describe_login(call):
    url = call.hub.url
    return {
        "issuer": url,
        "authorization_endpoint": f"{url}/oauth/authorize",
        "token_endpoint": f"{url}/oauth/token",
    }


@route("GET", "/oauth/authorize")
def consent(call):
    back = call.query["redirect_uri"][0].replace("https://", "http://")  # no proxy ends TLS for the app here
    answer = urlencode({"code": "granted", "state": call.query["state"][0]})
    return Reply(b"", 302, {"Location": f"{back}&{answer}"})


@route("POST", "/oauth/token")
def identify(call):
    profile = {"name": "", "preferred_username": call.hub.visitor, "profile": "", "picture": ""}
    return {
        "access_token": "visit",
        "token_type": "bearer",
        "expires_in": 3600,
        "scope": "",
        "userinfo": profile,
    }


@route("POST", "/zero-gpu/startup-report")
def note_gpu_function(call):
    return {}


@route("POST", "/zero-gpu/schedule")
def lend_gpu(call):
    raise Refusal(503, "No GPU is free")
