import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from werkzeug.test import Client

from autograder.errors import Refusal
from autograder.review.desk import Desk
from autograder.review.guard import Guard
from autograder.review.server import create_app, open_server


@pytest.fixture
def client(graded_class):
    return Client(Guard(create_app(Desk(graded_class.folder)), "token"))


def test_every_address_needs_the_token(client):
    for path in ("/", "/students", "/static/desk.js", "/toke/", "/tokens/", "/é/", "/x/token/"):
        reply = client.get(path)
        assert reply.status_code == 403
        assert "s001" not in reply.text
    assert "s001" in client.get("/token/students").text


@pytest.mark.parametrize(
    ("headers", "is_saved"),
    [
        ({"Host": "127.0.0.1:8642", "Origin": "http://127.0.0.1:8642"}, True),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, True),  # a tunnel
        ({"Host": "[::1]:9000", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Host": "localhost.example:8642", "Origin": "http://localhost.example:8642"}, False),
        ({"Host": "localhost:8642", "Origin": "http://site.example"}, False),
        ({"Host": "localhost:8642", "Origin": "http://localhost:8888"}, False),
        ({"Host": "localhost:8642", "Origin": "null"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, False),
    ],
)
def test_only_the_page_itself_can_save(client, graded_class, headers, is_saved):
    form = {"author": "TA 1", "replacing": 0, "work": graded_class.standing("s001").work}
    reply = client.post("/token/students/s001/excusal", data=form, headers=headers)
    assert reply.status_code == (200 if is_saved else 403)
    assert graded_class.standing("s001").excused == is_saved


@pytest.mark.parametrize(("mode", "status"), [("navigate", 200), ("no-cors", 403)])
def test_another_site_may_link_to_the_page_but_not_load_it(client, mode, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode}
    assert client.get("/token/", headers=headers).status_code == status


def test_no_reply_leaks_the_token_or_allows_foreign_content(client):
    for path in ("/", "/token/", "/token/nowhere", "/token/students/s001/report"):
        headers = client.get(path).headers
        assert "Set-Cookie" not in headers
        assert headers["Referrer-Policy"] == "same-origin"
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_the_server_listens_on_loopback_and_bounds_requests(graded_class, address):
    place = urlsplit(address)
    assert place.hostname == "127.0.0.1"
    connection = HTTPConnection(place.netloc)
    connection.request("POST", place.path, headers={"Content-Length": str(10**9)})
    assert connection.getresponse().status == 413
    connection.close()


def test_a_taken_port_and_a_wrong_folder_are_refused(graded_class, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Refusal, match="--port"):
        open_server(graded_class.folder, taken.getsockname()[1])
    with pytest.raises(Refusal, match="holds no gradebook"):
        open_server(tmp_path, 0)
