package dev.allot.cli.allot.cluster;

import com.google.protobuf.util.Durations;
import dev.allot.api.v1.CallManagerRequest;
import dev.allot.api.v1.CallManagerResponse;
import dev.allot.api.v1.ListManagersResponse;
import dev.allot.api.v1.Manager;
import dev.allot.api.v1.ManagerCall;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "List the other resource managers and the licence servers, or call their scripts.",
    subcommands = {
      ManagersCommand.Power.class,
      ManagersCommand.ModifyNodes.class,
      ManagersCommand.Query.class,
      ManagersCommand.Modify.class
    },
    footer = {"  allot managers", "  allot managers power torque 'n[1-4]' off"})
public final class ManagersCommand extends Subcommand {
  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    ListManagersResponse answer =
        shell.client().get("/v1/managers", ListManagersResponse.getDefaultInstance());
    output.print(shell, answer, () -> text(answer.getManagersList(), shell.now().getZone()));
    if (answer.getManagersCount() == 0 && !output.json) {
      shell.note(
          "there are none; they are set under allot.managers in the node service's settings");
    }
    return 0;
  }

  private static String text(List<Manager> managers, ZoneId zone) {
    Table health = new Table().add("NAME", "HEALTH", "LATENCY", "NODES", "JOBS", "LAST ERROR");
    Table warnings = new Table().add("MANAGER", "WARNING");
    Table licences = new Table().add("MANAGER", "LICENCE", "ISSUED", "IN USE");
    for (Manager manager : managers) {
      String name = manager.getName();
      health.add(
          name,
          manager.getHealth().name().replace("MANAGER_HEALTH_", ""),
          manager.hasLatency() ? Durations.toMillis(manager.getLatency()) + " ms" : "-",
          manager.getNodes(),
          manager.getJobs(),
          manager.getLastError().isEmpty()
              ? "-"
              : DateTimes.format(manager.getLastErrorTime(), zone) + " " + manager.getLastError());
      manager.getWarningsList().forEach(warning -> warnings.add(name, warning));
      manager
          .getLicencesList()
          .forEach(
              licence ->
                  licences.add(name, licence.getName(), licence.getIssued(), licence.getInUse()));
    }
    return health.render()
        + Stream.of(warnings, licences)
            .filter(table -> table.values().size() > 1)
            .map(table -> "\n\n" + table.render())
            .collect(Collectors.joining());
  }

  /** Runs one of a manager's scripts, and prints what it printed. */
  abstract static class Call extends Subcommand {
    @Parameters(index = "0", paramLabel = "MANAGER", description = "The manager's name.")
    String manager = "";

    @Mixin OutputFormat output = new OutputFormat();

    abstract CallManagerRequest.Builder request();

    @Override
    public final int run(Shell shell) {
      CallManagerResponse answer =
          shell
              .client()
              .post(
                  AllotClient.path("/v1/managers", manager) + ":call",
                  request().build(),
                  CallManagerResponse.getDefaultInstance(),
                  false);
      output.print(
          shell,
          answer,
          () -> answer.getOutput().lines().map(Printable::line).collect(Collectors.joining("\n")));
      return 0;
    }

    static CallManagerRequest.Builder of(ManagerCall call, String... arguments) {
      return CallManagerRequest.newBuilder().setCall(call).addAllArguments(List.of(arguments));
    }

    static String commas(String hosts) {
      List<String> nodes = HostList.expand(hosts);
      if (nodes.isEmpty()) {
        throw new SyntaxException("no node is named; give a host list, such as n[1-4]");
      }
      return String.join(",", nodes);
    }

    static List<String> checked(List<String> pairs) {
      for (String pair : pairs) {
        if (pair.indexOf('=') < 1) {
          throw new SyntaxException(
              SyntaxException.quote(pair) + " sets nothing; write it as ATTR=VALUE");
        }
      }
      return pairs;
    }
  }

  @Command(
      name = "power",
      description = "Switch nodes on or off, with the node-power script.",
      footer = "  allot managers power torque 'n[1-4]' off")
  static final class Power extends Call {
    enum State {
      ON,
      OFF
    }

    @Parameters(index = "1", paramLabel = "NODES", description = "A host list.")
    String nodes = "";

    @Parameters(index = "2", paramLabel = "STATE", description = "on or off.")
    State state = State.ON;

    @Override
    CallManagerRequest.Builder request() {
      return of(ManagerCall.MANAGER_CALL_NODE_POWER, commas(nodes), state.name());
    }
  }

  @Command(
      name = "modify-nodes",
      description = "Set attributes of nodes, with the node-modify script.",
      footer = "  allot managers modify-nodes torque 'n[1-4]' OS=rocky9")
  static final class ModifyNodes extends Call {
    @Parameters(index = "1", paramLabel = "NODES", description = "A host list.")
    String nodes = "";

    @Parameters(
        index = "2..*",
        arity = "1..*",
        paramLabel = "ATTR=VALUE",
        description = "What to set.")
    List<String> pairs = new ArrayList<>();

    @Override
    CallManagerRequest.Builder request() {
      return of(ManagerCall.MANAGER_CALL_NODE_MODIFY, commas(nodes), "--set")
          .addAllArguments(checked(pairs));
    }
  }

  @Command(
      name = "query",
      description = "Ask for an attribute, with the system-query script.",
      footer = "  allot managers query torque version")
  static final class Query extends Call {
    @Parameters(index = "1", paramLabel = "ATTRIBUTE", description = "What to ask for.")
    String attribute = "";

    @Override
    CallManagerRequest.Builder request() {
      return of(ManagerCall.MANAGER_CALL_SYSTEM_QUERY, attribute);
    }
  }

  @Command(
      name = "modify",
      description = "Change the manager itself, with the system-modify script.",
      footer = "  allot managers modify torque set LOGLEVEL=3")
  static final class Modify extends Call {
    @Parameters(index = "1", paramLabel = "OPERATION", description = "One that the script knows.")
    String operation = "";

    @Parameters(index = "2..*", paramLabel = "ATTR=VALUE", description = "What to set.")
    List<String> pairs = new ArrayList<>();

    @Override
    CallManagerRequest.Builder request() {
      return of(ManagerCall.MANAGER_CALL_SYSTEM_MODIFY, operation).addAllArguments(checked(pairs));
    }
  }
}
