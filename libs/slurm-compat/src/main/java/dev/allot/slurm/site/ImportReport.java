package dev.allot.slurm.site;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Lists the settings that an import changed or left out, each with advice. */
public final class ImportReport {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@$+-]{0,127}");

  private final Set<String> differences = new LinkedHashSet<>();
  private final Set<String> needless = new LinkedHashSet<>();
  private final Set<String> lostRestrictions = new LinkedHashSet<>();

  /** Reports a difference that jobs or users may notice, with advice on what to do. */
  public void differs(String place, String advice) {
    differences.add(Printable.line(place + ": " + advice));
  }

  /** Reports a restriction that cannot be imported, which makes the import fail. */
  public void losesRestriction(String place, String advice) {
    lostRestrictions.add(Printable.line(place + ": " + advice));
  }

  /** Reports a setting that only the other scheduler itself needed. */
  public void needless(String place, String reason) {
    needless.add(Printable.line(place + ": " + reason));
  }

  /** Whether the cluster takes this name. If not, that is reported. */
  public boolean allows(String place, String what, String name) {
    boolean fits = NAME.matcher(name).matches();
    if (!fits) {
      differs(
          place,
          "the "
              + what
              + " "
              + SyntaxException.quote(name)
              + " is left out; rename it with up to 128 letters, digits and _ . @ $ + -");
    }
    return fits;
  }

  public List<String> differences() {
    return List.copyOf(differences);
  }

  public List<String> needless() {
    return List.copyOf(needless);
  }

  public List<String> lostRestrictions() {
    return List.copyOf(lostRestrictions);
  }
}
