package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.cli.allot.output.Output;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.States;
import dev.allot.slurm.values.JobRef;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.Times;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the newest jobs, whatever their state.",
    footer = {
      "  allot jobs --me",
      "  allot jobs --state pending,running --limit 0",
      "  allot jobs --since now-2hours --state failed --json"
    })
public final class JobsCommand extends Subcommand {
  private static final int MAX_IDS = 200;

  @Parameters(
      paramLabel = "JOB",
      arity = "0..*",
      description = "Only these jobs; an array comes with its tasks.")
  List<String> ids = new ArrayList<>();

  @Mixin JobFilters filters = new JobFilters();

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Leave out jobs that ended before this, such as 2030-01-20 or now-2days.")
  @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Leave out jobs submitted after this.")
  @Nullable String until;

  @Option(
      names = {"-n", "--limit"},
      paramLabel = "N",
      description = "At most this many (50); 0 is all.")
  int limit = 50;

  @Mixin Output output = new Output();

  @Override
  public int run(Shell shell) {
    if (limit < 0) {
      throw new SyntaxException("--limit is negative; give a count, or 0 for all");
    }
    JobsClient jobs = shell.client().jobs();
    ListJobsRequest.Builder request = request(jobs, shell.now());
    List<Job> found = new ArrayList<>();
    int most = limit == 0 ? Integer.MAX_VALUE : limit;
    boolean more = !filters.matchNothing();
    while (more && found.size() < most) {
      ListJobsResponse page = jobs.page(request.setPageSize(most - found.size()).build());
      found.addAll(page.getJobsList());
      request.setPageToken(page.getNextPageToken());
      more = !page.getNextPageToken().isEmpty();
    }
    output.print(
        shell,
        ListJobsResponse.newBuilder().addAllJobs(found.reversed()).build(),
        () -> table(found.reversed()));
    if (more) {
      shell.note("these are the newest " + limit + " jobs; --limit 0 lists all");
    }
    return 0;
  }

  private ListJobsRequest.Builder request(JobsClient jobs, ZonedDateTime now) {
    ListJobsRequest.Builder request = filters.request(jobs).setNewestFirst(true);
    ids(ids).stream().flatMap(JobRef::expand).limit(MAX_IDS + 1).forEach(request::addIds);
    if (request.getIdsCount() > MAX_IDS) {
      throw new SyntaxException(
          "more than " + MAX_IDS + " jobs are named; name their array, or use filters");
    }
    if (since != null) {
      request.setSince(Moments.timestamp(Moments.parse(since, now)));
    }
    if (until != null) {
      request.setUntil(Moments.timestamp(Moments.parse(until, now)));
    }
    return request;
  }

  private static String table(List<Job> jobs) {
    Table table =
        new Table()
            .add(
                "ID",
                "NAME",
                "USER",
                "PARTITION",
                "STATE",
                "TIME",
                "LIMIT",
                "CPUS",
                "NODES",
                "DETAIL");
    for (Job job : jobs) {
      table.add(
          JobText.id(job),
          Table.shortened(job.getName()),
          job.getOwner(),
          job.getPartition(),
          States.name(job.getState()),
          Times.compact(job.getRunTime().getSeconds()),
          JobText.limit(job),
          JobFacts.cpus(job),
          job.getAllocationCount() == 0 ? "-" : Table.shortened(JobFacts.nodeList(job)),
          JobText.detail(job));
    }
    return table.render();
  }
}
