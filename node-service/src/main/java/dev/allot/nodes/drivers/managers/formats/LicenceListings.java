package dev.allot.nodes.drivers.managers.formats;

import dev.allot.api.internal.v1.LicenceUse;
import dev.allot.api.v1.LicenceSeats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what licence servers have. */
public final class LicenceListings {
  private static final Pattern FEATURE = Pattern.compile("(?i)Users of (\\S+):\\s*\\((.*)");
  private static final Pattern TOTALS =
      Pattern.compile(
          "(?i)Total of (\\d{1,9}) licenses? issued;\\s*Total of (\\d{1,9}) (?:floating non-reserved )?licenses? in use.*");
  private static final Pattern CHECKOUT = Pattern.compile("(\\S++)\\s++(\\S++)\\s.*\\),\\s*start ");
  private static final Pattern COUNT = Pattern.compile(",\\s*(\\d{1,9}) licenses?\\b");

  private LicenceListings() {}

  /** Reads "lmutil lmstat -a". An uncounted feature is left out, and one in error has no seats. */
  public static List<LicenceUse> ofLmstat(String text) throws ManagerException {
    List<LicenceUse.Builder> features = new ArrayList<>();
    LicenceUse.@Nullable Builder present = null;
    for (String line : text.lines().map(String::strip).toList()) {
      Matcher feature = FEATURE.matcher(line);
      Matcher checkout = CHECKOUT.matcher(line);
      if (feature.matches()) {
        present = LicenceUse.newBuilder().setItemised(true);
        LicenceSeats.Builder seats = present.getSeatsBuilder().setName(feature.group(1));
        Matcher totals = TOTALS.matcher(feature.group(2));
        String remark = feature.group(2).toLowerCase(Locale.ROOT);
        if (totals.matches()) {
          seats
              .setIssued(Long.parseLong(totals.group(1)))
              .setInUse(Long.parseLong(totals.group(2)));
        } else if (!remark.startsWith("error") && !remark.startsWith("uncounted")) {
          throw new ManagerException("this line has no totals: " + ManagerException.quote(line));
        }
        if (!remark.startsWith("uncounted")) {
          features.add(present);
        }
      } else if (present != null && checkout.lookingAt()) {
        Matcher count = COUNT.matcher(line);
        present
            .addCheckoutsBuilder()
            .setUser(checkout.group(1))
            .setHost(checkout.group(2))
            .setCount(count.find(checkout.end()) ? Long.parseLong(count.group(1)) : 1);
      }
    }
    if (present == null) {
      throw new ManagerException(
          "it lists no feature, as \"lmutil lmstat -a\" would, and ends with "
              + ManagerException.quote(text.strip().lines().reduce("", (_, last) -> last)));
    }
    return features.stream().map(LicenceUse.Builder::build).toList();
  }

  /** Reads the pseudo-node of a cluster query, whose CRES are issued and whose ARES are free. */
  public static List<LicenceUse> ofGlobalNode(WikiRecord record) throws ManagerException {
    Map<String, Long> free = counts(record, "ARES");
    Map<String, Long> issued = new LinkedHashMap<>(free);
    issued.putAll(counts(record, "CRES"));
    return issued.entrySet().stream()
        .map(
            one ->
                LicenceUse.newBuilder()
                    .setSeats(
                        LicenceSeats.newBuilder()
                            .setName(one.getKey())
                            .setIssued(one.getValue())
                            .setInUse(
                                Math.max(0, one.getValue() - free.getOrDefault(one.getKey(), 0L))))
                    .build())
        .toList();
  }

  private static Map<String, Long> counts(WikiRecord record, String attribute)
      throws ManagerException {
    List<String> items = record.list(attribute);
    Map<String, Long> counts = new LinkedHashMap<>();
    for (int i = 0; i < items.size(); i += 2) {
      if (i + 1 == items.size() || !items.get(i + 1).matches("\\d{1,9}")) {
        throw record.fault(attribute, "is not name:count,name:count");
      }
      counts.put(items.get(i).toLowerCase(Locale.ROOT), Long.parseLong(items.get(i + 1)));
    }
    return counts;
  }
}
