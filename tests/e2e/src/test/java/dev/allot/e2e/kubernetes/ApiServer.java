package dev.allot.e2e.kubernetes;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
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
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A real etcd, kube-apiserver and the controllers that make pods, on fixed ports of a private
 * network.
 */
final class ApiServer implements AutoCloseable {
  static final int PORT = 6443;

  final Path folder;
  final KubernetesClient client;
  private final Deque<Child> children = new ArrayDeque<>();

  ApiServer(Path folder) throws IOException, GeneralSecurityException {
    assertThat(
            NetworkInterface.networkInterfaces()
                .filter(one -> one.inetAddresses().findAny().isPresent())
                .map(NetworkInterface::getName))
        .as("These tests need a network namespace of their own: run them with -Pkubernetes")
        .containsExactly("lo");
    this.folder = folder;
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
         clusters: [{name: c, cluster: {server: "https://127.0.0.1:%d", certificate-authority: %s}}],
         users: [{name: c, user: {token: %s}}], contexts: [{name: c, context: {cluster: c, user: c, namespace: allot}}]}
        """
            .formatted(PORT, certificate(), token));
    start(
        "etcd --data-dir=etcd --log-level=warn --listen-client-urls=http://127.0.0.1:2379 --advertise-client-urls=http://127.0.0.1:2379");
    start(
        "kube-apiserver --etcd-servers=http://127.0.0.1:2379 --secure-port="
            + PORT
            + " --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none --cert-dir=certs"
            + " --token-auth-file=tokens.csv --authorization-mode=RBAC --service-cluster-ip-range=10.96.0.0/16"
            + " --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key --service-account-issuer=test"
            + " --disable-admission-plugins=TaintNodesByCondition --audit-policy-file=audit.yaml --audit-log-path=audit.log");
    await().until(() -> Files.exists(folder.resolve("certs/apiserver.key")));
    client =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(folder.resolve("kubeconfig").toFile()))
            .build();
    await().ignoreExceptions().until(() -> client.raw("/readyz").equals("ok"));
    // No garbage collector, so that what is cleaned up is Allot's doing.
    start(
        "kube-controller-manager --kubeconfig=kubeconfig --secure-port=0 --leader-elect=false --controllers=deployment,replicaset,statefulset,serviceaccount");
  }

  Path certificate() {
    return folder.resolve("certs/apiserver.crt");
  }

  /** Runs commands such as helm and kubectl, which must succeed. */
  String shell(String commands) throws IOException {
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
    assertThat(shell.awaitExit()).as(shell.output()).isZero();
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

  private void start(String command) throws IOException {
    children.push(new Child(folder, Map.of(), List.of(command.split(" ", -1))));
  }

  @Override
  public void close() {
    client.close();
    children.forEach(Child::kill);
  }
}
