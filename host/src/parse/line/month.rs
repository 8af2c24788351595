//! The names of months, as journalctl and syslog write them in the user's locale.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

const ENGLISH: [&[u8; 3]; 12] = [
    b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec",
];

/// January to December in each language, as glibc abbreviates them.
const LANGUAGES: &[&str] = &[
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "january february march april may june july august september october november december",
    "sij velj ožu tra svi lip srp kol ruj lis stu pro", // Croatian
    "led úno bře dub kvě čen čec srp zář říj lis pro",  // Czech
    "jan feb mar apr maj jun jul aug sep okt nov dec",  // Danish, Swedish
    "jan feb mrt apr mei jun jul aug sep okt nov dec",  // Dutch
    "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu", // Finnish
    "janv févr mars avril mai juin juil août sept oct nov déc", // French
    "janv févr mars avr mai juin juil août sept oct nov déc", // French, in another form
    "jan feb mär apr mai jun jul aug sep okt nov dez",  // German
    "jän feb mär apr mai jun jul aug sep okt nov dez",  // German in Austria
    "jan febr márc ápr máj jún júl aug szept okt nov dec", // Hungarian
    "jan feb mar apr mei jun jul agu sep okt nov des",  // Indonesian
    "gen feb mar apr mag giu lug ago set ott nov dic",  // Italian
    "jan feb mars april mai juni juli aug sep okt nov des", // Norwegian
    "sty lut mar kwi maj cze lip sie wrz paź lis gru",  // Polish
    "jan fev mar abr mai jun jul ago set out nov dez",  // Portuguese
    "ian feb mar apr mai iun iul aug sep oct nov dec",  // Romanian
    "янв фев мар апр мая июн июл авг сен окт ноя дек",  // Russian
    "янв февр марта апр май июня июля авг сент окт нояб дек", // Russian, in other forms
    "jan feb mar apr máj jún júl aug sep okt nov dec",  // Slovak
    "ene feb mar abr may jun jul ago sep oct nov dic",  // Spanish
    "oca şub mar nis may haz tem ağu eyl eki kas ara",  // Turkish
    "січ лют бер кві тра чер лип сер вер жов лис гру",  // Ukrainian
];

/// Every name in lower case. One on which two languages disagree, such as `lis`, has no month.
static MONTHS: LazyLock<FxHashMap<&str, Option<i64>>> = LazyLock::new(|| {
    let mut months = FxHashMap::default();
    for (month, name) in LANGUAGES
        .iter()
        .flat_map(|names| (1..).zip(names.split(' ')))
    {
        months
            .entry(name)
            .and_modify(|known: &mut Option<i64>| *known = known.filter(|known| *known == month))
            .or_insert(Some(month));
    }
    months
});

/// The month, from 1, that has this whole name.
pub(super) fn named(name: &str) -> Option<i64> {
    if let Some(index) = ENGLISH.iter().position(|known| name.as_bytes() == *known) {
        return Some(index as i64 + 1);
    }
    if let Some(number) = name.strip_suffix(['月', '월']) {
        return number.parse().ok();
    }
    *MONTHS.get(name.trim_end_matches('.').to_lowercase().as_str())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_right_month_or_none() {
        for names in LANGUAGES {
            assert_eq!(names.split(' ').count(), 12, "{names}");
            for (month, name) in (1..).zip(names.split(' ')) {
                let is_disputed = ["lip", "lis", "srp"].contains(&name);
                assert_eq!(named(name), (!is_disputed).then_some(month), "{name}");
            }
        }
    }

    #[test]
    fn only_the_whole_name_counts() {
        for (name, month) in [
            ("Mar", Some(3)),
            ("marras", Some(11)),
            ("Şub", Some(2)),
            ("févr.", Some(2)),
            ("marker", None),
            ("decoded", None),
        ] {
            assert_eq!(named(name), month, "{name}");
        }
    }
}
