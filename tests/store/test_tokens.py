"""Issuing, verifying and revoking tokens."""

from datetime import UTC, datetime

import pytest
from recording import command, refund, sql

import memco


def test_a_secret_stands_for_its_agent_or_an_admin(team):
    before = datetime.now(UTC)
    secrets = team.tokens.issue("laptop", agent="desk"), team.tokens.issue("root", admin=True)
    found = [team.tokens.verify(secret) for secret in secrets]
    assert [(each.name, each.agent, each.is_admin) for each in found] == [
        ("laptop", "desk", False),
        ("root", None, True),
    ]
    assert team.tokens.list() == found
    assert all(before <= each.issued <= datetime.now(UTC) and each.revoked is None for each in found)


def test_nothing_else_is_a_secret(team, target):
    secret = team.tokens.issue("root", admin=True)
    ((stored,),) = sql(target, "SELECT hash FROM tokens")
    for wrong in ("", "root", stored, secret[:-1], secret + " ", "\0", "\ud800", "' OR ''='"):
        assert team.tokens.verify(wrong) is None
    assert secret.removeprefix("memco_") not in repr(sql(target, "SELECT * FROM tokens"))


def test_a_revocation_holds_at_once_elsewhere_and_frees_the_name(team, target):
    old = team.tokens.issue("laptop", agent="desk")
    with memco.open(target, frozen=True) as other:
        assert other.tokens.verify(old)
        with pytest.raises(memco.InputError, match="already named"):
            team.tokens.issue("laptop", admin=True)
        assert [team.tokens.revoke("laptop"), team.tokens.revoke("laptop")] == [True, False]
        new = team.tokens.issue("laptop", agent="desk")
        assert (other.tokens.verify(old), other.tokens.verify(new).agent) == (None, "desk")
        assert [each.revoked is None for each in other.tokens.list()] == [False, True]
        with pytest.raises(memco.InputError, match="frozen"):
            other.tokens.revoke("laptop")


@pytest.mark.parametrize("role", [{}, {"agent": "desk", "admin": True}, {"agent": ""}, {"admin": "no"}])
def test_a_token_has_exactly_one_role(team, role):
    with pytest.raises(memco.InputError):
        team.tokens.issue("laptop", **role)
    assert team.tokens.list() == []


def test_tokens_are_not_exported(team, target):
    team.add(refund(0))
    before = command("export", "--store", target)
    team.tokens.issue("root", admin=True)
    assert command("export", "--store", target) == before
