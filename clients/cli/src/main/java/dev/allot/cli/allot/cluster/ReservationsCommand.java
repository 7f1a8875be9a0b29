package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.ListReservationsResponse;
import dev.allot.api.v1.Repeat;
import dev.allot.api.v1.Reservation;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.SettingText;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.TimeSpans;
import java.time.ZonedDateTime;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "List the reservations.",
    footer = {"  allot reservations", "  allot reservations --yaml"})
public final class ReservationsCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    ListReservationsResponse answer =
        shell
            .client()
            .get(SettingKind.RESERVATION.path(), ListReservationsResponse.getDefaultInstance());
    List<Reservation> all = answer.getReservationsList();
    listingFormat.print(shell, answer, SettingKind.RESERVATION, all, () -> table(all, shell.now()));
    return 0;
  }

  private static String table(List<Reservation> all, ZonedDateTime now) {
    Table table =
        new Table()
            .add(
                "RESERVATION",
                "STATE",
                "START",
                "DURATION",
                "REPEAT",
                "MAINTENANCE",
                "OPEN TO",
                "NODES");
    for (Reservation one : all) {
      com.google.protobuf.Timestamp start =
          one.hasNextStartTime() ? one.getNextStartTime() : one.getStartTime();
      String coming = start.getSeconds() <= now.toEpochSecond() ? "active" : "upcoming";
      table.add(
          one.getName(),
          one.hasNextStartTime() ? coming : "over",
          DateTimes.format(start, now.getZone()),
          TimeSpans.compact(one.getDuration().getSeconds()),
          one.getRepeat() == Repeat.REPEAT_UNSPECIFIED
              ? "-"
              : SettingText.word(one.getRepeat()) + " (" + one.getTimeZone() + ")",
          one.getMaintenance() ? "yes" : "no",
          SettingText.access(one.getAccess(), "no one"),
          one.getNodes());
    }
    return table.render();
  }
}
