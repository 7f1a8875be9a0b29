package dev.allot.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Images;
import dev.allot.e2e.rig.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * The nodes k1 and k2, with a real kubelet, containerd and kube-proxy in emulated guests, and
 * CoreDNS.
 */
final class Guests {
  static final String HOST = "192.168.77.1";
  static final Path SCRIPT = Product.ROOT.resolve("tests/e2e/src/test/isolated/guests");
  static final Duration PATIENCE = Duration.ofMinutes(6);

  private Guests() {}

  /** They have these of Allot's images, and the folder "data" as /data. */
  static void start(ApiServer server, List<String> images) throws IOException {
    assertThat(System.getenv("GUEST")).as("$GUEST, as .ci/run makes it").isNotNull();
    Path folder = Files.createDirectory(server.folder.resolve("images"));
    images.forEach(image -> Images.save(image, folder.resolve(image + ".tar")));
    server.shell(SCRIPT + " disk", PATIENCE);
    Files.writeString(
        server.folder.resolve("Corefile"),
        """
        . {
          bind %s
          kubernetes cluster.local {
            kubeconfig kubeconfig c
          }
          template ANY ANY invalid {
            rcode NXDOMAIN
          }
          cache 30
        }
        """
            .formatted(HOST));
    server.start("coredns");
    server.start(SCRIPT + " boot 1");
    server.start(SCRIPT + " boot 2");
  }

  static void awaitReady(ApiServer server) throws IOException {
    server.shell(
        "kubectl wait --for=create --timeout=5m node/k1 && kubectl wait --for=create --timeout=5m node/k2 && kubectl wait --for=condition=Ready --timeout=5m node --all",
        PATIENCE);
  }
}
