package dev.allot.scheduler.mapping;

import dev.allot.api.v1.ProfileScale;
import dev.allot.engine.model.jobs.Profile;

/** Converts profiles. The engine's have no name and no counts of runs. */
public final class ProfileMessages {
  private ProfileMessages() {}

  public static Profile profile(dev.allot.api.v1.Profile message) {
    return new Profile(
        message.getTasks(),
        message.getCpusPerTask(),
        message.getScalesList().stream().map(ProfileMessages::scale).toList());
  }

  static dev.allot.api.v1.Profile message(Profile profile) {
    dev.allot.api.v1.Profile.Builder message =
        dev.allot.api.v1.Profile.newBuilder()
            .setTasks(profile.tasks())
            .setCpusPerTask(profile.cpusPerTask());
    for (Profile.Scale scale : profile.scales()) {
      ProfileScale.Builder one =
          message
              .addScalesBuilder()
              .setScale(scale.scale())
              .setNodes(scale.nodes())
              .setSeconds(scale.seconds());
      for (Profile.Point point : scale.points()) {
        one.addPointsBuilder()
            .setWays(point.ways())
            .setSpeed(point.speed())
            .setBandwidthMb(point.bandwidthMb());
      }
    }
    return message.build();
  }

  private static Profile.Scale scale(ProfileScale message) {
    return new Profile.Scale(
        message.getScale(),
        message.getNodes(),
        message.getSeconds(),
        message.getPointsList().stream()
            .map(
                point ->
                    new Profile.Point(point.getWays(), point.getSpeed(), point.getBandwidthMb()))
            .toList());
  }
}
