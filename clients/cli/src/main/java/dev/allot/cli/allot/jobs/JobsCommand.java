package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobFacts;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.JobRef;
import dev.allot.slurm.values.TimeSpans;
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

  @Mixin OutputFormat output = new OutputFormat();

  @Override
  public int run(Shell shell) {
    if (limit < 0) {
      throw new SyntaxException("--limit is negative; give a count, or 0 for all");
    }
    JobsClient jobs = shell.client().jobs();
    ListJobsRequest.Builder request = request(jobs, shell);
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

  private ListJobsRequest.Builder request(JobsClient jobs, Shell shell) {
    ListJobsRequest.Builder request = filters.request(jobs).setNewestFirst(true);
    ids(ids).stream().flatMap(JobRef::expand).limit(MAX_IDS + 1).forEach(request::addIds);
    if (request.getIdsCount() > MAX_IDS) {
      throw new SyntaxException(
          "more than " + MAX_IDS + " jobs are named; name their array, or use filters");
    }
    time(shell, since).ifPresent(request::setSince);
    time(shell, until).ifPresent(request::setUntil);
    return request;
  }

  private static String table(List<Job> jobs) {
    return new ListTable<>(jobs)
        .column("ID", JobText::id)
        .column("NAME", job -> Table.shortened(job.getName()))
        .column("USER", Job::getOwner)
        .column("PARTITION", Job::getPartition)
        .column("STATE", job -> JobStates.name(job.getState()))
        .column("TIME", job -> TimeSpans.compact(job.getRunTime().getSeconds()))
        .column("LIMIT", JobText::limit)
        .column("CPUS", JobFacts::cpus)
        .column(
            "NODES",
            job -> job.getAllocationCount() == 0 ? "-" : Table.shortened(JobFacts.nodeList(job)))
        .column("DETAIL", JobText::detail)
        .render();
  }
}
