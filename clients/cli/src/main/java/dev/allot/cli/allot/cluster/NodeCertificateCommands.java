package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.CreateJoinTokenRequest;
import dev.allot.api.v1.JoinToken;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.shell.Shell;
import dev.allot.client.NodesClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.TimeSpans;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The subcommands of {@code allot nodes} for a cluster with TLS. */
final class NodeCertificateCommands {
  private NodeCertificateCommands() {}

  @Command(
      name = "join-token",
      description =
          "Print a token with which new nodes get their certificates; it is shown only once.",
      footer = "  allot nodes join-token 'n[1-64]' > join.token")
  static final class MakeJoinToken extends NodesCommand.OnNodes {
    @Option(
        names = "--lifetime",
        paramLabel = "TIME",
        description = "Such as 10m or 2d (1h; at most 7d).")
    @Nullable String lifetime;

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      String nodes = HostList.compress(names(shell));
      CreateJoinTokenRequest.Builder request = CreateJoinTokenRequest.newBuilder().setNodes(nodes);
      if (lifetime != null) {
        request.setLifetime(TimeSpans.message(TimeSpans.parseWithUnits(lifetime)));
      }
      JoinToken token =
          shell
              .client()
              .post("/v1/joinTokens", request.build(), JoinToken.getDefaultInstance(), true);
      output.print(shell, token, token::getToken);
      if (!output.json) {
        shell.note(
            "this join token for "
                + nodes
                + " expires at "
                + DateTimes.format(token.getExpireTime(), shell.now().getZone())
                + "; to end it sooner: allot token revoke "
                + token.getId());
      }
      return 0;
    }
  }

  @Command(
      name = "revoke",
      description = "Disconnect nodes and end their certificates; they need a new join token.",
      footer = "  allot nodes revoke n1")
  static final class Revoke extends NodesCommand.OnNodes {
    @Override
    public int run(Shell shell) {
      NodesClient client = shell.client().nodes();
      return forEach(
          shell,
          names(shell),
          name -> {
            client.revokeCertificate(name);
            shell.out().println(Printable.line("Revoked the certificate of node " + name));
          });
    }
  }
}
