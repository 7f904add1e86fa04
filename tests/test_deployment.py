"""The product among real neighbours: S3, FTP, nginx and pip."""

import subprocess
import sys

import boto3
import pytest

from tests.support.product import BIN, run
from tests.support.services import fetch, ftp_server, nginx, service
from tests.support.web import page, reserve_port

pytestmark = pytest.mark.slow

SITE = {"/": page("a", title="Home"), "/a": "<title>A</title>"}


def test_s3_gets_the_map_and_keeps_it_through_a_failed_crawl(tmp_path, crawl):
    port = reserve_port()
    endpoint = f"http://127.0.0.1:{port}"
    settings = {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "key"}
    outputs = ["s3://maps/map.txt", "s3://maps/items.jsonl"]
    with service([BIN / "moto_server", "-H", "127.0.0.1", "-p", str(port)], port, tmp_path):
        s3 = boto3.client(
            "s3", "us-east-1", endpoint_url=endpoint, aws_access_key_id="id", aws_secret_access_key="key"
        )
        s3.create_bucket(Bucket="maps")

        def stored():
            return [
                s3.get_object(Bucket="maps", Key=key)["Body"].read() for key in ("map.txt", "items.jsonl")
            ]

        crawl(SITE, output=outputs, settings=settings)
        earlier = stored()
        assert earlier[0].startswith(b"Home  http")
        crawl({}, output=outputs, settings=settings, status=3)
        assert stored() == earlier
        result = crawl(SITE, output="s3://absent/map.txt", settings=settings, status=3)
        assert "s3://absent/map.txt was not written" in result.stderr
        s3.close()


def test_ftp_gets_the_map_and_the_password_is_not_shown(tmp_path, crawl):
    folder = tmp_path / "ftp"
    folder.mkdir()
    (folder / "map.txt").write_text("earlier")
    with ftp_server(folder) as address:
        result = crawl(SITE, output=f"ftp://writer:pen@{address}/map.txt")
    assert [file.read_text()[:4] for file in folder.iterdir()] == ["Home"]
    assert "pen@" not in result.stderr


def test_nginx_includes_the_map_and_runs_no_directive_from_a_title(tmp_path, crawl):
    crawl({"/": page(title="&lt;!--# include virtual='/private.txt' --&gt;")}, output="www/map.shtml")
    (tmp_path / "www/index.html").write_text('<h1>Map</h1><!--# include virtual="/map.shtml" -->')
    (tmp_path / "www/private.txt").write_text("leaked")
    with nginx(tmp_path, "ssi on;") as origin:
        served = fetch(f"{origin}/")
    assert served.startswith('<h1>Map</h1><ul class="sitemap"')
    assert "&lt;!--# include" in served
    assert "leaked" not in served


def test_the_wheel_works_from_another_folder(tmp_path, project, serve):
    build = "from setuptools.build_meta import build_sdist; build_sdist('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=project, check=True, capture_output=True)
    target = tmp_path / "installed"
    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    assert run("pip", *install, *(project / "dist").iterdir(), cwd=tmp_path).returncode == 0
    environment = {"PYTHONPATH": str(target)}
    where = run(
        "python", "-c", "import sitemapper; print(sitemapper.__file__)", cwd=tmp_path, env=environment
    )
    assert where.stdout.startswith(str(target))
    done = run(
        target / "bin/sitemapper", "map", serve(SITE) / "", "-O", "-:shtml", cwd=tmp_path, env=environment
    )
    assert ">A</a>" in done.stdout
