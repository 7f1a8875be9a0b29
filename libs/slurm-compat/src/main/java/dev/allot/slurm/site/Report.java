package dev.allot.slurm.site;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The settings that an import did not carry over as they were. */
public final class Report {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.@$+-]{0,127}");

  private final Set<String> differences = new LinkedHashSet<>();
  private final Set<String> needless = new LinkedHashSet<>();
  private final Set<String> openings = new LinkedHashSet<>();

  /** Something that jobs or users may notice. The advice says why, and what to do. */
  public void differs(String place, String advice) {
    differences.add(Printable.line(place + ": " + advice));
  }

  /** Something that shuts people out, and without which they would be let in. */
  public void opens(String place, String advice) {
    openings.add(Printable.line(place + ": " + advice));
  }

  /** Something that only served the other scheduler's own workings. */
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

  public List<String> openings() {
    return List.copyOf(openings);
  }
}
