package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.Product;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The tree, who may change it, and the trail that changes leave. */
@Tag("clusters")
class AccountsTest extends AccountsFixture {
  @Test
  void aCoordinatorManagesWhatIsBelowAndStaysWithinTheGrant() throws Exception {
    call("POST qos", "{'name': 'urgent'}");
    account(
        "Lab",
        "'coordinators': ['pi'], 'terms': {'shares': 5, 'qos': ['normal'], 'perUser': {'cpus': 8}}");
    account("rival", "", "outsider");
    Client pi = api.as("pi", Role.ROLE_USER);

    call(pi, "POST accounts", "{'name': 'lab-a', 'parent': 'lab', 'terms': {'shares': 99}}");
    call(
        pi,
        "POST accounts/lab-a/members",
        "{'user': 'student', 'terms': {'perUser': {'cpus': 8}}}");
    call(pi, "POST accounts/lab/members", "{'user': 'outsider'}");

    refusal(403, pi, "PATCH accounts/lab", "{'terms': {'shares': 6}}");
    refusal(403, pi, "PATCH accounts/lab", "{'terms': {'sharesFromParent': true}}");
    refusal(403, pi, "PATCH accounts/lab-a", "{'parent': 'root'}");
    refusal(403, pi, "PATCH accounts/lab-a", "{'terms': {'qos': ['urgent']}}");
    refusal(403, pi, "PATCH accounts/lab-a/members/student", "{'terms': {'perUser': {'cpus': 9}}}");
    refusal(403, pi, "PATCH accounts/lab/members/outsider", "{'isDefault': true}");
    refusal(403, pi, "POST accounts/rival/members", "{'user': 'pi'}");
    refusal(403, pi, "DELETE accounts/lab", "");
    refusal(
        403,
        pi,
        "POST accounts:batchChange",
        "{'changes': [{'setRecentUsage': {'account': 'lab', 'cpu': 0}}]}");
    assertThat(column(call(pi, "GET members", "").get("members"), "account"))
        .containsExactly("lab", "lab-a");

    JsonNode lab =
        call("PATCH accounts/lab", "{'terms': {'sharesFromParent': true, 'perUser': {'cpus': 4}}}");
    assertThat(lab.at("/terms/shares").asString()).isEqualTo("5");
    assertThat(get("members?users=student").at("/members/0").has("terms")).isFalse();
    assertThat(refusal(403, pi, "PATCH accounts/lab-a", "{'terms': {'shares': 100}}"))
        .contains("raise its shares");

    JsonNode trail = call(pi, "GET audit", "").get("entries");
    assertThat(column(trail, "account")).containsOnly("lab", "lab-a");
    assertThat(column(trail, "detail"))
        .startsWith(
            "terms.perUser.cpus: 8 -> none",
            "terms.perUser.cpus: 8 -> 4; terms.sharesFromParent: none -> true");
    assertThat(column(get("audit?actor=pi").get("entries"), "action"))
        .containsExactly("member.create", "member.create", "account.create");
    refusal(403, pi, "GET audit?account=rival", "");
    refusal(403, api.as("student", Role.ROLE_USER), "GET audit", "");
  }

  @Test
  void aUserAlwaysHasOneDefaultAccount() throws Exception {
    account("first", "", "bea");
    account("second", "", "bea");
    Client bea = api.as("bea", Role.ROLE_USER);
    assertThat(column(get("members?users=bea").get("members"), "isDefault"))
        .containsExactly("true", "false");

    call(bea, "PATCH accounts/second/members/bea", "{'isDefault': true}");
    assertThat(column(get("members?users=bea").get("members"), "isDefault"))
        .containsExactly("false", "true");
    refusal(400, bea, "PATCH accounts/second/members/bea", "{'isDefault': false}");
    refusal(403, bea, "PATCH accounts/second/members/bea", "{'terms': {'shares': 9}}");

    String token = get("members?users=bea&pageSize=1").get("nextPageToken").asString();
    assertThat(column(get("members?users=bea&pageToken=" + token).get("members"), "account"))
        .containsExactly("second");
    call("DELETE accounts/second", "");
    assertThat(column(get("members?users=bea").get("members"), "isDefault"))
        .containsExactly("true");
  }

  @Test
  void aBatchIsAllOrNothing() throws Exception {
    String two =
        "{'createAccount': {'account': {'name': 'top'}}}, {'createAccount': {'account': {'name': 'under', 'parent': 'top'}}}";
    String cycle = "{'updateAccount': {'account': {'name': 'top', 'parent': 'under'}}}";

    assertThat(
            refusal(
                400, api, "POST accounts:batchChange", "{'changes': [" + two + ", " + cycle + "]}"))
        .startsWith("changes[2]: account.parent");
    assertThat(
            call("POST accounts:batchChange", "{'validateOnly': true, 'changes': [" + two + "]}")
                .get("changed")
                .asInt())
        .isEqualTo(2);

    refusal(404, api, "GET accounts/top", "");
    assertThat(get("audit?account=top").get("entries")).isEmpty();
  }

  @Test
  void whatIsNotSoundIsRefusedByName() throws Exception {
    assertThat(refusal(400, api, "POST accounts", "{'name': 'Default'}"))
        .contains("before there were accounts");
    assertThat(refusal(400, api, "POST accounts", "{'name': 'a|b'}")).contains("account.name");
    assertThat(refusal(400, api, "POST accounts", "{'name': 'a', 'terms': {'qos': ['absent']}}"))
        .contains("no QOS");
    assertThat(refusal(400, api, "POST accounts", "{'name': 'a', 'terms': {'shares': -1}}"))
        .contains("terms.shares");
    assertThat(refusal(400, api, "DELETE accounts/root", "")).contains("always exists");
    assertThat(refusal(400, api, "PATCH programme", "{'timeZone': 'Toronto'}")).contains("IANA");
    assertThat(refusal(400, api, "PATCH programme", "{'halfLife': '60s'}")).contains("halfLife");
  }

  @Test
  void aChangeAppliesToTheQueueByTheTimeItIsAnswered() throws Exception {
    account("closed", "");
    assertThatThrownBy(() -> submit("closed", "true", "--hold")).hasMessageContaining("closed");

    call("POST accounts/closed/members", "{'user': '" + Product.USER + "'}");
    String id = submit("closed", "true", "--hold");

    assertThat(refusal(400, api, "DELETE accounts/closed", "")).contains("such as " + id);
    assertThat(column(get("shares?accounts=closed").get("rows"), "level"))
        .containsExactly("Infinity", "Infinity");
    assertThat(
            call(api.as("stranger", Role.ROLE_USER), "GET shares?accounts=closed", "").get("rows"))
        .hasSize(1);
  }
}
