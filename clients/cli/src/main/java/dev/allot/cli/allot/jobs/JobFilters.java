package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.ListJobsRequest;
import dev.allot.client.JobsClient;
import dev.allot.slurm.jobs.JobStates;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that select jobs. A job must match every filter that is given. */
final class JobFilters {
  @Option(
      names = {"-s", "--state"},
      split = ",",
      paramLabel = "STATE",
      description = "Only jobs in these states.")
  List<String> states = new ArrayList<>();

  @Option(
      names = {"-u", "--user"},
      split = ",",
      paramLabel = "NAME",
      description = "Only these users' jobs.")
  List<String> users = new ArrayList<>();

  @Option(names = "--me", description = "Only your jobs.")
  boolean me;

  @Option(
      names = {"-A", "--account"},
      split = ",",
      paramLabel = "NAME",
      description = "Only jobs of these accounts.")
  List<String> accounts = new ArrayList<>();

  @Option(
      names = {"-p", "--partition"},
      split = ",",
      paramLabel = "NAME",
      description = "Only jobs in these partitions.")
  List<String> partitions = new ArrayList<>();

  @Option(
      names = {"-q", "--qos"},
      split = ",",
      paramLabel = "NAME",
      description = "Only jobs of these QOS.")
  List<String> qos = new ArrayList<>();

  @Option(
      names = "--reservation",
      split = ",",
      paramLabel = "NAME",
      description = "Only jobs in these reservations.")
  List<String> reservations = new ArrayList<>();

  @Option(
      names = {"-J", "--name"},
      paramLabel = "NAME",
      description = "Only jobs with this name; may be repeated.")
  List<String> names = new ArrayList<>();

  boolean isEmpty() {
    return !me
        && Stream.of(states, users, accounts, partitions, qos, reservations, names)
            .allMatch(List::isEmpty);
  }

  /** Whether --state names only states that Allot lacks, so that no job can match. */
  boolean matchNothing() {
    return !states.isEmpty() && JobStates.parse(states).isEmpty();
  }

  ListJobsRequest.Builder request(JobsClient jobs) {
    ListJobsRequest.Builder request =
        ListJobsRequest.newBuilder()
            .addAllStates(JobStates.parse(states))
            .addAllOwners(users)
            .addAllAccounts(accounts)
            .addAllPartitions(partitions)
            .addAllQos(qos)
            .addAllReservations(reservations)
            .addAllNames(names);
    return me ? request.addOwners(jobs.me()) : request;
  }
}
