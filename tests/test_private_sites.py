"""Secrets, certificates, and the guard against private addresses."""

import asyncio
import socket
import ssl
from base64 import b64encode

import pytest
import trustme

from sitemapper.crawling.plan import OperatorLimits, Plan
from sitemapper.handlers.failures import FetchError, diagnose
from sitemapper.middlewares.addresses import AddressGuard, is_public
from sitemapper.options import Options
from tests.support.product import need
from tests.support.web import Answer, page, redirect

LOGIN = "Basic " + b64encode("ann:sésame/1".encode()).decode()


@pytest.mark.parametrize("how", ["start", "argument", "environment"])
def test_secrets_go_to_the_starts_origin_and_nowhere_else(tmp_path, serve, crawl, how):
    other = serve({"*": "Outside"})

    def guarded(answer):
        return lambda hit: answer if hit.headers["Authorization"] == LOGIN else Answer(status=401)

    site = serve(
        {"/away": guarded(redirect(other / "hop", **{"Set-Cookie": "seen=1"})), "/logo": guarded(".")}
    )
    with_login = site.origin.replace("//", "//ann:s%C3%A9same%2F1@") + "/"
    site.routes["/"] = guarded(
        f"<img src=logo><a href=away>x</a><a href={other / ''}>y</a><a href={with_login}>z</a>"
    )
    given = {
        "start": {"start": with_login},
        "argument": {"auth": "ann:sésame/1"},
        "environment": {"env": {"SITEMAPPER_AUTH": "ann:sésame/1"}},
    }[how]
    settings = {"LOG_LEVEL": "DEBUG", "LOG_FILE": "log"}
    secrets = {"headers": "X-Key: t0ken", "cookies": "sid=c00kie"}
    result = crawl(site, check_external=True, db="db", settings=settings, **secrets, **given)
    assert result.problems == {}
    assert all(hit.headers["X-Key"] == "t0ken" and "sid=c00kie" in hit.headers["Cookie"] for hit in site.hits)
    assert len(other.hits) == 2
    written = [file.read_bytes().decode(errors="replace") for file in tmp_path.iterdir()]
    for text in [*written, result.stderr, *(str(hit.headers) for hit in other.hits)]:
        assert not any(secret in text for secret in ("same/1", "same%2F1", LOGIN, "t0ken", "c00kie"))


def test_secrets_kept_for_one_site_do_not_go_to_another(tmp_path, serve, crawl):
    (tmp_path / "sitemapper.toml").write_text('start = "https://mine.test/"\nheaders = {X-Key = "t0ken"}')
    site = serve({"/": "Home"})
    crawl(site, env={"SITEMAPPER_AUTH": "ann:pw"})
    assert not any(hit.headers["X-Key"] or hit.headers["Authorization"] for hit in site.hits)


@pytest.mark.parametrize("flag", ["--auth", "--header", "--cookie"])
def test_a_malformed_secret_is_not_repeated(sitemapper, flag):
    assert "t0ken" not in sitemapper("check", "http://127.0.0.1:1/", flag, "t0ken", status=2).stderr


def test_certificates_are_verified_unless_told_otherwise(tmp_path, serve, crawl):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    other = serve({"/": "Other"}, tls=context)
    site = serve({"/": page(other / "")}, tls=context)
    assert "issuer is unknown" in crawl(site, status=3).stderr
    assert site.hits == []
    assert crawl(site, ca_file="ca.pem", check_external=True).problems == {other / "": "unknown-issuer"}
    assert crawl(site, verify_certificates=False, check_external=True).problems == {}


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *(
            "::1",
            "::",
            "fe80::1",
            "fd00::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
            "::10.0.0.1",
        ),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


@pytest.fixture
def vet(monkeypatch):
    """Ask the guard about a URL, with a stub for the resolver. No connection is made."""
    names = {
        "public.test": ["93.184.216.34"],
        "inner.test": ["10.0.0.5"],
        "both.test": ["93.184.216.34", "::1"],
    }

    def getaddrinfo(host, *_, **__):
        return [(0, 0, 0, "", (address, 0)) for address in names.get(host, [host])]

    async def ask(start, url, **options):
        guard = AddressGuard(Plan(Options(start=start, **options), OperatorLimits()))
        try:
            await guard.vet(url)
        except FetchError as error:
            return error.reason
        finally:
            await guard.close()

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return lambda *urls, **options: asyncio.run(ask(*urls, **options))


@pytest.mark.parametrize("url", ["http://inner.test/", "ftp://both.test/", "http://[::1]/", "http://0x7f.1/"])
def test_only_a_public_start_is_kept_from_private_addresses(vet, url):
    assert vet("http://public.test/", url) == "private-address"
    assert vet("http://public.test/", url, allow_private=True) is None
    assert vet("http://inner.test/", url) is None
    assert vet("http://public.test/", "http://public.test/") is None


@pytest.fixture
def as_if_public(tmp_path):
    """An environment that makes 127.0.0.1 pass for public and names 127.0.0.2, so nothing leaves loopback."""
    (tmp_path / "sitecustomize.py").write_text(
        "import socket\n"
        "from sitemapper.middlewares import addresses\n"
        "real = socket.getaddrinfo\n"
        "socket.getaddrinfo = lambda host, *a, **k: real(host.replace('inner.test', '127.0.0.2'), *a, **k)\n"
        "addresses.is_public = lambda address: address == '127.0.0.1'\n"
    )
    return {"PYTHONPATH": str(tmp_path)}


@pytest.mark.slow
def test_no_script_gets_past_the_guard(serve, crawl, as_if_public):
    need("chromium")
    inner = serve({"*": "Internal"}, host="127.0.0.2")
    script = f"fetch('{inner / 'a'}'); fetch('http://inner.test:{inner.server_port}/b'); fetch('/hop')"
    routes = {"/": f"<script>{script}</script>", "/hop": redirect(inner / "c")}
    result = crawl(routes, render=True, render_allow=".", env=as_if_public)
    assert inner.hits == []
    assert "Scripts were denied 3 URLs" in result.stderr


def test_no_link_or_redirect_gets_past_the_guard(serve, crawl, as_if_public):
    inner = serve({"*": "Internal"}, host="127.0.0.2")
    named = f"inner.test:{inner.server_port}"
    links = [inner / "a", f"http://{named}/b", f"ftp://{named}/", "hop"]
    routes = {"/": page(*links, head=f"<img src={inner / 'c'}>"), "/hop": redirect(inner / "d")}
    result = crawl(routes, check_external=True, env=as_if_public)
    assert (inner.hits, result.problems, result.report["left_out"]) == ([], {}, {"private-address": 5})


def test_only_a_name_that_does_not_exist_is_broken():
    assert diagnose(socket.gaierror(socket.EAI_NONAME, "Unknown")).reason == "no-such-host"
    assert diagnose(socket.gaierror(socket.EAI_AGAIN, "Try again")).reason.verdict == "unverified"
