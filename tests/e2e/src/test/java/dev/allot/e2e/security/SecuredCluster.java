package dev.allot.e2e.security;

import dev.allot.api.internal.v1.LoginServiceGrpc;
import dev.allot.api.internal.v1.VouchRequest;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.AuditServiceGrpc;
import dev.allot.api.v1.GetIdentityRequest;
import dev.allot.api.v1.Identity;
import dev.allot.api.v1.ListAuditRecordsRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.platform.auth.AuthInterceptor;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Keys;
import dev.allot.platform.auth.TokenSigner;
import dev.allot.standalone.Addresses;
import dev.allot.standalone.Ports;
import dev.allot.testing.Client;
import dev.allot.testing.OidcProvider;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.TestDatabases;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** One cluster for these tests, with a provider, secrets in its settings and the account "lab". */
final class SecuredCluster {
  static final String WEBHOOK_SECRET = "hook-5ecret";
  static final String MAIL_PASSWORD = "mail-5ecret";

  private static SecuredCluster shared;

  final OidcProvider provider = new OidcProvider();
  final Path folder = Scratch.folder("security");
  final String databaseUrl = TestDatabases.create();
  final Up up;

  /** Not the user who runs the tests, so that this user can be disabled. */
  final Client admin;

  private SecuredCluster() throws Exception {
    SuiteCleanup.closeAtExit(provider);
    provider.down = true;
    String options =
        String.join(
            " -Dallot.",
            "",
            "oidc.issuer=" + provider.issuer(),
            "oidc.audience=allot",
            "oidc.user-claim=email",
            "oidc.user-pattern=(.+)@example.org",
            "oidc.groups-claim=realm.groups",
            "oidc.operator-groups=ops",
            "oidc.administrator-groups=admins,wheel",
            // The provider answers 404 there, so that deliveries fail and are logged.
            "notices.webhook=" + provider.issuer() + "/hook?key=" + WEBHOOK_SECRET,
            "notices.webhook-secret=" + WEBHOOK_SECRET,
            "notices.smtp=smtp://allot:" + MAIL_PASSWORD + "@127.0.0.1:" + Ports.free(1).getFirst(),
            "notices.mail-from=allot@example.org");
    up =
        new Up(
            Product.HOME.resolve("allot"),
            folder,
            Map.of("ALLOT_JAVA_OPTIONS", options),
            "--cpus=2",
            "--database-url=" + databaseUrl);
    SuiteCleanup.closeAtExit(up);
    provider.down = false;
    admin = emergency("chief");
    admin.call("POST", "accounts", "{'name': 'lab', 'coordinators': ['pi']}");
    for (String user : List.of("owner", Product.USER)) {
      admin.call("POST", "accounts/lab/members", "{'user': '" + user + "'}");
    }
  }

  static synchronized SecuredCluster shared() {
    if (shared == null) {
      try {
        shared = new SecuredCluster();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
    return shared;
  }

  Client with(String token) {
    return new Client(up.admin.url(), up.admin.channel(), token);
  }

  Client emergency(String name) {
    return with(
        signer()
            .sign(
                UUID.randomUUID(),
                new Caller(
                    name, Role.ROLE_ADMINISTRATOR, Instant.now().plus(Duration.ofHours(1)))));
  }

  TokenSigner signer() {
    return new TokenSigner(Keys.readSigning(folder.resolve("data/keys")));
  }

  /** Over gRPC only. */
  static Client actingFor(Client portal, String user) {
    Metadata headers = new Metadata();
    headers.put(AuthInterceptor.USER, user);
    return new Client(
        "",
        ClientInterceptors.intercept(
            portal.channel(), MetadataUtils.newAttachHeadersInterceptor(headers)),
        portal.token());
  }

  static Identity identity(Client client) {
    return client
        .stub(TokenServiceGrpc::newBlockingStub)
        .getIdentity(GetIdentityRequest.getDefaultInstance());
  }

  Client vouched(Client login, String user) {
    return with(
        login
            .stub(LoginServiceGrpc::newBlockingStub)
            .vouch(VouchRequest.newBuilder().setUser(user).build())
            .getToken());
  }

  /** It waits for a day, so that a release does not start it. */
  String waitingJob(Client owner) {
    return owner.submit(Client.script(folder, "#SBATCH --begin=now+1day"));
  }

  String log() throws IOException {
    return Files.readString(folder.resolve("data/allot.log"));
  }

  /** By its name in {@link Addresses}. */
  String address(String port) throws IOException {
    return Addresses.local(
        Integer.parseInt(
            Pattern.compile("[ \\[]" + port + "=(\\d+)")
                .matcher(log())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1)));
  }

  ManagedChannel dial(String port) throws IOException {
    return Grpc.newChannelBuilder(address(port), InsecureChannelCredentials.create()).build();
  }

  String allot(Client client, String commands) throws IOException {
    return up.shell(folder, "ALLOT_TOKEN=" + client.token() + "; " + commands);
  }

  List<AuditRecord> audit(String actor) {
    return admin
        .stub(AuditServiceGrpc::newBlockingStub)
        .listAuditRecords(
            ListAuditRecordsRequest.newBuilder().setActor(actor).setPageSize(1000).build())
        .getRecordsList()
        .reversed();
  }

  /** Each as "action target outcome". */
  List<String> story(String actor) {
    return audit(actor).stream()
        .map(one -> one.getAction() + " " + one.getTarget() + " " + one.getOutcome())
        .toList();
  }
}
