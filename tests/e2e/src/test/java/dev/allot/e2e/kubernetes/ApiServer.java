package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.testing.Waiting;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * A real etcd, kube-apiserver, kube-scheduler and controllers, on fixed ports of a private network.
 */
final class ApiServer implements AutoCloseable {
  static final int PORT = 6443;

  final Path folder;
  final String address;
  final KubernetesClient client;
  private final Deque<Child> children = new ArrayDeque<>();

  private final String serving;
  private Child server;

  /** With guests it serves them too, and runs all of Kubernetes's controllers. */
  ApiServer(Path folder, boolean withGuests) throws IOException, GeneralSecurityException {
    assertThat(
            NetworkInterface.networkInterfaces()
                .filter(one -> one.inetAddresses().findAny().isPresent())
                .map(NetworkInterface::getName))
        .as("These tests need a network namespace of their own: run them with -Pkubernetes")
        .containsExactly("lo");
    this.folder = folder;
    address = withGuests ? Guests.HOST : "127.0.0.1";
    if (withGuests) {
      shell(Guests.SCRIPT + " network");
    }
    String token = UUID.randomUUID().toString();
    Files.writeString(folder.resolve("tokens.csv"), token + ",admin,1,system:masters\n");
    Files.writeString(
        folder.resolve("accounts.key"),
        "-----BEGIN PRIVATE KEY-----\n"
            + Base64.getMimeEncoder()
                .encodeToString(
                    KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded())
            + "\n-----END PRIVATE KEY-----\n");
    Files.writeString(
        folder.resolve("audit.yaml"),
        """
        ---
        {apiVersion: audit.k8s.io/v1, kind: Policy, omitStages: [RequestReceived], rules: [
          {level: Metadata, userGroups: ["system:serviceaccounts:allot"], verbs: [get, list]}, {level: None}]}
        """);
    Files.writeString(
        folder.resolve("kubeconfig"),
        """
        ---
        {apiVersion: v1, kind: Config, current-context: c,
         clusters: [{name: c, cluster: {server: "https://%s:%d", certificate-authority: %s}}],
         users: [{name: c, user: {token: %s}}], contexts: [{name: c, context: {cluster: c, user: c, namespace: allot}}]}
        """
            .formatted(address, PORT, certificate(), token));
    start(
        "etcd --data-dir=etcd --log-level=warn --listen-client-urls=http://127.0.0.1:2379 --advertise-client-urls=http://127.0.0.1:2379");
    serving =
        "kube-apiserver --etcd-servers=http://127.0.0.1:2379 --secure-port="
            + PORT
            + (withGuests
                ? " --enable-aggregator-routing --kubelet-preferred-address-types=InternalIP"
                : " --bind-address=127.0.0.1 --endpoint-reconciler-type=none --disable-admission-plugins=TaintNodesByCondition")
            + " --advertise-address="
            + address
            + " --cert-dir=certs --token-auth-file=tokens.csv --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/16"
            + " --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key --service-account-issuer=test"
            + " --audit-policy-file=audit.yaml --audit-log-path=audit.log";
    server = start(serving);
    await().until(() -> Files.exists(folder.resolve("certs/apiserver.key")));
    client =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(folder.resolve("kubeconfig").toFile()))
            .build();
    await().ignoreExceptions().until(() -> client.raw("/readyz").equals("ok"));
    String common =
        " --kubeconfig=kubeconfig --secure-port=0 --leader-elect=false --kube-api-qps=500";
    start("kube-scheduler" + common);
    // Beside the stand-in there is no garbage collector, so that what is cleaned up is Allot's
    // doing.
    start(
        "kube-controller-manager"
            + common
            + (withGuests
                ? " --root-ca-file=certs/apiserver.crt --node-monitor-grace-period=5m"
                : " --controllers=deployment,replicaset,statefulset,serviceaccount,endpointslice,resourcequota"));
  }

  /** It breaks every watch, and forgets the changes from which one could go on. */
  void restart() throws IOException {
    server.kill();
    server = start(serving);
    await().ignoreExceptions().until(() -> client.raw("/readyz").equals("ok"));
  }

  /** Defines a kind of object that takes any fields, in place of another project's definition. */
  void define(String group, String version, String scope, String... kinds) throws IOException {
    StringBuilder all = new StringBuilder();
    for (String kind : kinds) {
      String plural =
          kind.toLowerCase(Locale.ROOT).replaceFirst("cy$", "cie").replaceFirst("s$", "se") + "s";
      all.append(
          """
          ---
          {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
           metadata: {name: %1$s.%2$s, annotations: {api-approved.kubernetes.io: "unapproved, for a test"}},
           spec: {group: %2$s, scope: %3$s, names: {kind: %4$s, plural: %1$s}, versions: [{name: %5$s, served: true, storage: true,
             subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
          """
              .formatted(plural, group, scope, kind, version));
    }
    apply(all.toString());
    shell("kubectl wait --for=condition=Established crd --all");
  }

  Path certificate() {
    return folder.resolve("certs/apiserver.crt");
  }

  /** Runs commands such as helm and kubectl, which must succeed. */
  String shell(String commands) throws IOException {
    return shell(commands, Waiting.PATIENCE);
  }

  String shell(String commands, Duration patience) throws IOException {
    Child shell =
        new Child(
            folder,
            Map.of(
                "KUBECONFIG",
                folder.resolve("kubeconfig").toString(),
                "HOME",
                folder.toString(),
                "CHART",
                Product.ROOT.resolve("helm/allot").toString()),
            List.of("sh", "-ec", commands));
    assertThat(shell.awaitExit(patience)).as(shell.output()).isZero();
    return shell.output().strip();
  }

  void apply(String yaml) throws IOException {
    shell("kubectl apply -f - <<'END'\n---\n" + yaml + "\nEND");
  }

  /** Changes an object or its status, by JSON with single quotes. One that is gone is left so. */
  void patch(HasMetadata object, String part, String json) {
    try {
      client
          .resource(object)
          .subresource(part)
          .patch(PatchContext.of(PatchType.JSON_MERGE), json.replace('\'', '"'));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 404) {
        throw e;
      }
    }
  }

  /** How often Allot has read or listed anything. */
  long reads() throws IOException {
    return Files.readAllLines(folder.resolve("audit.log")).size();
  }

  /** Starts a program that lasts as long as this does. */
  Child start(String command) throws IOException {
    children.push(
        new Child(
            folder,
            Map.of("KUBECONFIG", folder.resolve("kubeconfig").toString()),
            List.of(command.split(" ", -1))));
    return children.peek();
  }

  @Override
  public void close() {
    client.close();
    children.forEach(Child::kill);
  }
}
