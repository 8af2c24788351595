import pytest

from whydown.fleet import _urls
from whydown.fleet._evidence import Evidence, Found
from whydown.fleet._storage import Location


@pytest.mark.parametrize(
    ("url", "bare"),
    [
        ("s3://AKIAEXAMPLE:wJalr/K7MDENG@bucket/a.tar", "s3://bucket/a.tar"),
        ("sftp://ci:p@ss-word@host:22/a@b.tar", "sftp://host:22/a@b.tar"),
        ("https://opaque-value@host/a.tar?X-Amz-Credential=a/b&other=opaque", "https://host/a.tar"),
        ("zip://a.log::https://ci:letmein@host/a.zip?sig=1", "zip://a.log::https://host/a.zip"),
        ("http://host:8080/by/ann@example.org/a.tar", "http://host:8080/by/ann@example.org/a.tar"),
        ("s3://bucket/run-?/date=2024/a.tar", "s3://bucket/run-?/date=2024/a.tar"),
    ],
)
def test_a_bare_url_has_no_login_and_no_query(url: str, bare: str) -> None:
    assert _urls.bare(url) == bare


def test_an_object_is_known_by_all_but_its_signature() -> None:
    first, renewed, other = (
        _urls.identity(f"https://ci:{secret}@host/get?id={number}&X-Amz-Date={secret}&access_token={secret}")
        for secret, number in (("one", 1), ("two", 1), ("one", 2))
    )
    assert first == renewed != other


def test_a_secret_that_is_quoted_apart_from_its_url_is_hidden() -> None:
    error = ValueError('Invalid bucket name "AKIAEXAMPLE:wJalr", key K7MDENG@bucket/a.tar')
    line = _urls.describe(error, ["s3://AKIAEXAMPLE:wJalr/K7MDENG@bucket/a.tar"])
    assert line == 'ValueError: Invalid bucket name "<redacted>", key <redacted>@bucket/a.tar'


def test_other_content_behind_another_token_is_not_dropped_in_silence() -> None:
    found = Found()
    for token, stamp, errors in (("one", "1", 0), ("renewed", "1", 0), ("other", "2", 1)):
        url = f"https://host/download?token={token}"
        found.add(Evidence(Location(url, url), _urls.identity(url), is_folder=False, stamp=stamp))
        assert (len(found.cases), len(found.errors)) == (1, errors)
