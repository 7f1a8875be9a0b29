package dev.allot.accounting;

import static io.grpc.Status.Code.FAILED_PRECONDITION;
import static io.grpc.Status.Code.INVALID_ARGUMENT;
import static io.grpc.Status.Code.NOT_FOUND;
import static io.grpc.Status.Code.PERMISSION_DENIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Client;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The tree, who may change it, and the trail that changes leave. */
class AccountsTest extends AccountingFixture {
  @Test
  void aCoordinatorManagesWhatIsBelowAndStaysWithinTheGrant() throws Exception {
    admin.createAccount(
        "Lab",
        "'coordinators': ['pi'], 'terms': {'shares': 5, 'qos': ['normal'], 'perUser': {'cpus': 8}}");
    admin.createAccount("rival", "", "outsider");
    Client pi = user("pi");

    call(
        pi,
        "CreateAccount",
        "{'account': {'name': 'lab-a', 'parent': 'lab', 'terms': {'shares': 99}}}");
    call(
        pi,
        "CreateMember",
        "{'member': {'account': 'lab-a', 'user': 'student', 'terms': {'perUser': {'cpus': 8}}}}");
    call(pi, "CreateMember", "{'member': {'account': 'lab', 'user': 'outsider'}}");

    refusal(
        PERMISSION_DENIED,
        pi,
        "UpdateAccount",
        "{'account': {'name': 'lab', 'terms': {'shares': 6}}}");
    refusal(
        PERMISSION_DENIED,
        pi,
        "UpdateAccount",
        "{'account': {'name': 'lab', 'terms': {'sharesFromParent': true}}}");
    refusal(
        PERMISSION_DENIED, pi, "UpdateAccount", "{'account': {'name': 'lab-a', 'parent': 'root'}}");
    refusal(
        PERMISSION_DENIED,
        pi,
        "UpdateAccount",
        "{'account': {'name': 'lab-a', 'terms': {'qos': ['urgent']}}}");
    refusal(
        PERMISSION_DENIED,
        pi,
        "UpdateMember",
        "{'member': {'account': 'lab-a', 'user': 'student', 'terms': {'perUser': {'cpus': 9}}}}");
    refusal(
        PERMISSION_DENIED,
        pi,
        "UpdateMember",
        "{'member': {'account': 'lab', 'user': 'outsider', 'isDefault': true}}");
    refusal(
        PERMISSION_DENIED, pi, "CreateMember", "{'member': {'account': 'rival', 'user': 'pi'}}");
    refusal(PERMISSION_DENIED, pi, "DeleteAccount", "{'name': 'lab'}");
    refusal(
        PERMISSION_DENIED,
        pi,
        "BatchChangeAccounts",
        "{'changes': [{'setRecentUsage': {'account': 'lab', 'cpu': 0}}]}");
    assertThat(column(call(pi, "ListMembers", "{}").get("members"), "account"))
        .containsExactly("lab", "lab-a");

    JsonNode lab =
        call(
            "UpdateAccount",
            "{'account': {'name': 'lab', 'terms': {'sharesFromParent': true, 'perUser': {'cpus': 4}}}}");
    assertThat(lab.at("/terms/shares").asString()).isEqualTo("5");
    assertThat(call("ListMembers", "{'users': ['student']}").at("/members/0").has("terms"))
        .isFalse();
    assertThat(
            refusal(
                PERMISSION_DENIED,
                pi,
                "UpdateAccount",
                "{'account': {'name': 'lab-a', 'terms': {'shares': 100}}}"))
        .contains("raise its shares");

    JsonNode trail = call(pi, "ListAuditEntries", "{}").get("entries");
    assertThat(column(trail, "account")).containsOnly("lab", "lab-a");
    assertThat(column(trail, "detail"))
        .startsWith(
            "terms.perUser.cpus: 8 -> none",
            "terms.perUser.cpus: 8 -> 4; terms.sharesFromParent: none -> true");
    assertThat(column(call("ListAuditEntries", "{'actor': 'pi'}").get("entries"), "action"))
        .containsExactly("member.create", "member.create", "account.create");
    refusal(PERMISSION_DENIED, pi, "ListAuditEntries", "{'account': 'rival'}");
    refusal(PERMISSION_DENIED, user("student"), "ListAuditEntries", "{}");
  }

  @Test
  void aUserAlwaysHasOneDefaultAccount() throws Exception {
    admin.createAccount("first", "", "bea");
    admin.createAccount("second", "", "bea");
    Client bea = user("bea");
    assertThat(column(call("ListMembers", "{'users': ['bea']}").get("members"), "isDefault"))
        .containsExactly("true", "false");

    call(
        bea, "UpdateMember", "{'member': {'account': 'second', 'user': 'bea', 'isDefault': true}}");
    assertThat(column(call("ListMembers", "{'users': ['bea']}").get("members"), "isDefault"))
        .containsExactly("false", "true");
    refusal(
        INVALID_ARGUMENT,
        bea,
        "UpdateMember",
        "{'member': {'account': 'second', 'user': 'bea', 'isDefault': false}}");
    refusal(
        PERMISSION_DENIED,
        bea,
        "UpdateMember",
        "{'member': {'account': 'second', 'user': 'bea', 'terms': {'shares': 9}}}");

    String token =
        call("ListMembers", "{'users': ['bea'], 'pageSize': 1}").get("nextPageToken").asString();
    assertThat(
            column(
                call("ListMembers", "{'users': ['bea'], 'pageToken': '" + token + "'}")
                    .get("members"),
                "account"))
        .containsExactly("second");
    call("DeleteAccount", "{'name': 'second'}");
    assertThat(column(call("ListMembers", "{'users': ['bea']}").get("members"), "isDefault"))
        .containsExactly("true");
  }

  @Test
  void aBatchIsAllOrNothing() throws Exception {
    String two =
        "{'createAccount': {'account': {'name': 'top'}}}, {'createAccount': {'account': {'name': 'under', 'parent': 'top'}}}";
    String cycle = "{'updateAccount': {'account': {'name': 'top', 'parent': 'under'}}}";

    assertThat(
            refusal(
                INVALID_ARGUMENT,
                admin,
                "BatchChangeAccounts",
                "{'changes': [" + two + ", " + cycle + "]}"))
        .startsWith("changes[2]: account.parent");
    assertThat(
            call("BatchChangeAccounts", "{'validateOnly': true, 'changes': [" + two + "]}")
                .get("changed")
                .asInt())
        .isEqualTo(2);

    refusal(NOT_FOUND, admin, "GetAccount", "{'name': 'top'}");
    assertThat(call("ListAuditEntries", "{'account': 'top'}").get("entries")).isEmpty();
  }

  @Test
  void whatIsNotSoundIsRefusedByName() throws Exception {
    assertThat(
            refusal(INVALID_ARGUMENT, admin, "CreateAccount", "{'account': {'name': 'Default'}}"))
        .contains("before there were accounts");
    assertThat(refusal(INVALID_ARGUMENT, admin, "CreateAccount", "{'account': {'name': 'a|b'}}"))
        .contains("account.name");

    assertThat(
            refusal(
                INVALID_ARGUMENT,
                admin,
                "CreateAccount",
                "{'account': {'name': 'a', 'terms': {'shares': -1}}}"))
        .contains("terms.shares");
    assertThat(refusal(FAILED_PRECONDITION, admin, "DeleteAccount", "{'name': 'root'}"))
        .contains("always exists");
    assertThat(
            refusal(
                INVALID_ARGUMENT,
                admin,
                "UpdateProgramme",
                "{'programme': {'timeZone': 'Toronto'}}"))
        .contains("IANA");
    assertThat(
            refusal(
                INVALID_ARGUMENT, admin, "UpdateProgramme", "{'programme': {'halfLife': '60s'}}"))
        .contains("halfLife");
  }
}
