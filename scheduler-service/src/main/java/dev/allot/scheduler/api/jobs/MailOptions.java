package dev.allot.scheduler.api.jobs;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.mapping.SlurmNotation;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.followers.notices.Recipients;
import dev.allot.slurm.values.MailEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Checks a submission's {@code --mail-type} and {@code --mail-user}. As in Slurm, a bad address
 * does not get the job refused.
 */
final class MailOptions {
  private static final int MAX_LENGTH = 1000;

  private MailOptions() {}

  /** What is shown with the job, and can be changed later. The request must have been checked. */
  static Job.Builder attributes(SubmitJobRequest request) {
    Job.Builder job = Job.newBuilder();
    if (request.hasMailUser() && !Recipients.isValid(request.getMailUser())) {
      return job;
    }
    if (request.hasMailType()) {
      job.setMailType(request.getMailType());
    }
    return request.hasMailUser() ? job.setMailUser(request.getMailUser()) : job;
  }

  /** An update is refused for a bad address, since it has nothing else to do. */
  static void checkUpdate(Job job) {
    if (!job.getMailType().isEmpty()) {
      SlurmNotation.read(
          "job.mailType",
          () ->
              MailEvent.parse(Names.text("job.mailType", job.getMailType(), MAX_LENGTH), _ -> {}));
    }
    if (!job.getMailUser().isEmpty() && !Recipients.isValid(job.getMailUser())) {
      throw ApiErrors.invalid(
          "job.mailUser", "is not one to five plain addresses. Put commas between them.");
    }
  }

  /** The request without what will have no effect, of which there is a warning. */
  static SubmitJobRequest checked(
      SubmitJobRequest request, boolean sendsMail, String prefix, Consumer<String> warn) {
    if (!request.hasMailType() && !request.hasMailUser()) {
      return request;
    }
    String types =
        request.hasMailType()
            ? Names.text(prefix + "mailType", request.getMailType(), MAX_LENGTH)
            : "NONE";
    List<String> idle = new ArrayList<>();
    boolean wanted =
        !SlurmNotation.read(prefix + "mailType", () -> MailEvent.parse(types, idle::add)).isEmpty();
    boolean addressed = !request.hasMailUser() || Recipients.isValid(request.getMailUser());
    if (!request.hasMailType()) {
      warn.accept("--mail-user has no effect without --mail-type");
    } else if (wanted && !sendsMail) {
      warn.accept("--mail-type has no effect: this cluster sends no mail");
    } else if (wanted && !addressed) {
      warn.accept(
          "no mail will be sent: --mail-user "
              + ApiErrors.quote(request.getMailUser())
              + " is not one to five plain addresses");
    } else if (!idle.isEmpty()) {
      warn.accept(
          "no mail is sent for " + ApiErrors.quote(String.join(",", idle)) + " in --mail-type");
    }
    return wanted && sendsMail && addressed
        ? request
        : request.toBuilder().clearMailType().clearMailUser().build();
  }
}
