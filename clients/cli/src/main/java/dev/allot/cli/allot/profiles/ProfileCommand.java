package dev.allot.cli.allot.profiles;

import dev.allot.api.v1.DeleteProfilesRequest;
import dev.allot.api.v1.ListProfilesRequest;
import dev.allot.api.v1.ListProfilesResponse;
import dev.allot.api.v1.Profile;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.apply.YamlWriter;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Measure, show and import the profiles by which jobs are spread.",
    subcommands = {
      ProfileRunCommand.class,
      ProfileCommand.Show.class,
      ProfileCommand.Import.class,
      ProfileCommand.Delete.class
    },
    footer = {"  allot profile run --wait -J mg -n 16 job.sh", "  allot profile show mg"})
public final class ProfileCommand extends Subcommand {
  private static final String PATH = "/v1/profiles";
  private static final String USER = "Whose profiles; for administrators. Yours, when left out.";

  @Override
  public int run(Shell shell) {
    return new Show().run(shell);
  }

  static ListProfilesResponse list(Shell shell, String owner, String program) {
    return shell
        .client()
        .all(
            PATH,
            ListProfilesRequest.newBuilder().setOwner(owner).setProgram(program).build(),
            ListProfilesResponse.getDefaultInstance());
  }

  @Command(
      name = "show",
      description = "List profiles, or plot one program's.",
      footer = {
        "  allot profile show",
        "  allot profile show mg --scale 2",
        "  allot profile show mg --yaml > mg.yaml"
      })
  static final class Show extends Subcommand {
    @Parameters(paramLabel = "PROGRAM", arity = "0..1", description = "The name of its jobs.")
    String program = "";

    @Option(
        names = {"-u", "--user"},
        paramLabel = "USER",
        description = USER)
    String user = "";

    @Option(
        names = "--scale",
        paramLabel = "K",
        description = "Plot the cache's curves at this scale (the first that has any).")
    int scale;

    @Option(names = "--yaml", description = "Print what \"allot profile import\" takes.")
    boolean yaml;

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      if (yaml && output.json) {
        throw new SyntaxException("--yaml and --json each choose the format; keep one");
      }
      if (scale != 0 && (yaml || output.json || program.isEmpty())) {
        throw new SyntaxException(
            "--scale chooses what is plotted; name a program, without --json or --yaml");
      }
      ListProfilesResponse all = list(shell, user, program);
      List<Profile> profiles = all.getProfilesList();
      if (profiles.isEmpty() && !program.isEmpty()) {
        throw new CommandException(
            "there is no profile of "
                + SyntaxException.quote(program)
                + "; make one with \"allot profile run\"");
      }
      if (yaml) {
        shell.out().print(YamlWriter.messages(profiles));
      } else {
        output.print(
            shell,
            all,
            () ->
                program.isEmpty()
                    ? ProfileText.table(profiles)
                    : profiles.stream()
                        .map(one -> ProfileText.whole(one, scale))
                        .collect(Collectors.joining("\n\n")));
      }
      return 0;
    }
  }

  @Command(
      name = "import",
      description = {
        "Add or replace profiles from a file.",
        "It holds the YAML or JSON of \"allot profile show\", or the JSON lines of the Spread-n-Share prototype."
      },
      footer = {
        "  allot profile import mg.yaml",
        "  allot profile import --ntasks 16 --cpus-per-node 28 profiles.jsonl"
      })
  static final class Import extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file, or - for standard input.")
    String file = "";

    @Option(
        names = {"-u", "--user"},
        paramLabel = "USER",
        description = USER)
    String user = "";

    @Option(
        names = {"-n", "--ntasks"},
        paramLabel = "N",
        description = "For JSON lines: the tasks (the number that ends a name such as mg-16).")
    @Nullable Integer tasks;

    @Option(
        names = {"-c", "--cpus-per-task"},
        paramLabel = "N",
        description = "For JSON lines: the CPUs of each task (1).")
    @Nullable Integer cpusPerTask;

    @Option(
        names = "--cpus-per-node",
        paramLabel = "N",
        description = "For JSON lines: the CPUs of each node (this cluster's, if all are alike).")
    @Nullable Integer cpusPerNode;

    @Override
    public int run(Shell shell) {
      List<Profile> profiles = read(shell);
      String name = TextFiles.name(file);
      if (profiles.isEmpty()) {
        throw new SyntaxException(
            name + " holds no profile; \"allot profile show --yaml\" prints the form");
      }
      Set<List<?>> keys = new HashSet<>();
      for (Profile one : profiles) {
        if (!keys.add(
            List.of(one.getProgram(), one.getTasks(), Math.max(1, one.getCpusPerTask())))) {
          throw new SyntaxException(
              name
                  + " has two profiles of "
                  + SyntaxException.quote(one.getProgram())
                  + " at one size; keep one, with all of its scales");
        }
      }
      AllotClient client = shell.client();
      List<Profile> stored = new ArrayList<>();
      int status = 0;
      for (Profile one : profiles) {
        String label = name + ": " + SyntaxException.quote(one.getProgram());
        try {
          stored.add(client.put(PATH, one.toBuilder().setOwner(user).build()));
          if (!ProfileText.hasCompact(stored.getLast())) {
            shell.warn(label + " places no job until it has scale 1");
          }
        } catch (ApiException e) {
          if (e.affectsAllCalls() || e.isDenied()) {
            throw e;
          }
          shell.error(label + " is not imported: " + e.getMessage());
          status = CommandException.exitStatus(e);
        }
      }
      if (!stored.isEmpty()) {
        shell
            .out()
            .println(
                "Imported for " + stored.getFirst().getOwner() + ":\n" + ProfileText.table(stored));
      }
      return status;
    }

    private List<Profile> read(Shell shell) {
      String text = TextFiles.profiles(file, shell);
      List<Integer> sizes =
          Stream.of(tasks, cpusPerTask, cpusPerNode).filter(Objects::nonNull).toList();
      if (!ProfileFiles.isPrototypes(text)) {
        if (!sizes.isEmpty()) {
          throw new SyntaxException(
              "--ntasks, --cpus-per-task and --cpus-per-node are for the prototype's JSON lines; this file states its sizes, so leave them out");
        }
        return ProfileFiles.own(text, TextFiles.name(file), shell.now());
      }
      if (sizes.stream().anyMatch(size -> size < 1)) {
        throw new SyntaxException("--ntasks, --cpus-per-task and --cpus-per-node take 1 or more");
      }

      return ProfileFiles.prototypes(
          text,
          TextFiles.name(file),
          new ProfileFiles.Size(
              Objects.requireNonNullElse(tasks, 0),
              Objects.requireNonNullElse(cpusPerTask, 1),
              cpusPerNode == null ? commonCpus(shell) : cpusPerNode),
          shell::warn);
    }

    private static int commonCpus(Shell shell) {
      List<Integer> sizes =
          shell.client().nodes().list().stream()
              .map(node -> node.getCapacity().getCpus())
              .distinct()
              .toList();
      if (sizes.size() != 1) {
        throw new SyntaxException("the cluster has no one size of node; give --cpus-per-node");
      }
      return sizes.getFirst();
    }
  }

  @Command(
      name = "delete",
      description = "Remove programs' profiles, at every size. Queued jobs keep theirs.",
      footer = "  allot profile delete mg lu")
  static final class Delete extends Subcommand {
    @Parameters(paramLabel = "PROGRAM", arity = "1..*", description = "The name of its jobs.")
    List<String> programs = new ArrayList<>();

    @Option(
        names = {"-u", "--user"},
        paramLabel = "USER",
        description = USER)
    String user = "";

    @Override
    public int run(Shell shell) {
      AllotClient client = shell.client();
      return forEach(
          shell,
          programs,
          program -> {
            client.delete(
                PATH,
                DeleteProfilesRequest.newBuilder().setOwner(user).setProgram(program).build());
            shell.out().println("Deleted the profiles of " + Printable.line(program));
          });
    }
  }
}
