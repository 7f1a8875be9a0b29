# The shares delivered in a synthetic year on 512 processors, and the time that ranking a large tree takes.
# Four accounts have targets of 50, 30 and 15%, and the 5% that is left to Rapid Access. Each begins with
# three weeks of work, and submits five points more than its target, so all always have jobs waiting.
printf 'account,core-years\ng0,256\ng1,153.6\ng2,76.8\n' >"$work/awards.csv"

# Processors from and to, hours from and to, and the limit as a multiple of the longest run.
small="4 8 2 6 2" long="2 4 72 144 1" medium="16 48 4 12 3" wide="64 128 12 24 1"
half="128 256 12 24 1" whole="400 512 2 12 1" day="256 256 24 24 1" brief="8 32 0.25 0.9 1"

# year NAME SHAPE SHAPE SHAPE SHAPE
year() {
  awk -v shapes="$2;$3;$4;$5" '
    function draw() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
    BEGIN {
      split(shapes, shape, ";"); split("0.55 0.35 0.20 0.10", part, " "); seed = 12345
      for (a = 1; a <= 4; a++) {
        split(shape[a], s, " ")
        for (t = -21 * 86400; t < 365 * 86400; t += cpus * run / (part[a] * 512)) {
          cpus = s[1] + (s[2] - s[1]) * int(3 * draw()) / 2
          limit = 3600 * s[3 + int(2 * draw())]
          run = int(limit * (0.75 + draw() / 4))
          print a * 1000000 + ++n, int(t < 0 ? 0 : t), 0, run, cpus, -1, -1, cpus, limit * s[5], -1, 1, 2 * a + int(2 * draw()), a - 1, -1, -1, -1, -1, -1
        }
      }
    }' >"$work/year.swf"
  tabulate "$work/year.swf" --processors 512 --awards "$work/awards.csv"
  awk -F, -v year=$((365 * 86400)) '
    NR > 1 && $3 < year { w = $5 * (($4 < year ? $4 : year) - $3); used[int($1 / 1000000)] += w; all += w }
    END { for (a = 1; a <= 4; a++) printf "share_%d %.1f\n", a, 100 * used[a] / all; printf "utilisation %.1f\n", 100 * all / 512 / year }
  ' "$work/out.csv" | while read -r what value; do figure "${1}_$what" "$value" %; done
}

year wide_medium_long_small "$wide" "$medium" "$long" "$small"
year small_long_medium_wide "$small" "$long" "$medium" "$wide"
year long_wide_small_medium "$long" "$wide" "$small" "$medium"
year medium_small_wide_long "$medium" "$small" "$wide" "$long"
year half_half_half_small "$half" "$half" "$half" "$small"
year whole_medium_long_small "$whole" "$medium" "$long" "$small"
year brief_day_day_day "$brief" "$day" "$day" "$day"
year day_brief_day_day "$day" "$brief" "$day" "$day"

. "$here/../standalone/src/main/scripts/find-jdk.sh"
"$allot_jdk/bin/java" -cp "$here/../engine/target/classes" "$here/suites/Ranking.java"
