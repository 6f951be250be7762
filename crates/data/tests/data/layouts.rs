//! Separators, titles, names and footnotes.

use residua_data::limits;

use crate::{check, notes, read, shown, try_read, whole};

const XY: &str = "x=1|2|3 y=2|4|5.5";

#[test]
fn separators_and_line_ends() {
    check(&[
        ("x,y\n1,2\n2,4\n3,5.5", XY, ""),
        ("x,y\r1,2\r2,4\r\n3,5.5\n\n\n", XY, ""),
        ("x,y\r\r\n1,2\r\r\n2,4\r\r\n3,5.5\r\r\n\u{1a}", XY, ""),
        ("x;y\n1;2\n2;4\n3;5,5\n", XY, ""),
        ("x\ty\n1\t2\n2\t4\n3\t5,5\n", XY, ""),
        ("x, y\n1, 2\n2, 4\n3, 5.5\n", XY, ""),
        ("x y\n1 2,0\n2 4,0\n3 5,5\n", XY, ""),
        ("  x     y \n  1     2 \n  2     4\n  3   5.5\n", XY, ""),
        ("sep=:\nx:y\n1:2\n2:4\n3:5.5\n", XY, ""),
        ("'x','y'\n'1','2'\n'2','4'\n'3','5.5'\n", XY, ""),
        ("\"x\",\"y\"\n\"1\",\"2\"\n\"2\",\"4\"\n\"3\",\"5,5\"\n", XY, ""),
        (",x,y,,\n,1,2,,\n,2,4,,\n,3,5.5,,\n,,,,\n", XY, ""),
        ("x,y\n1,2,\n2,4,\n3,5.5,\n", XY, ""),
        ("| x | y |\n|---|--:|\n| 1 | 2 |\n| 2 | 4 |\n| 3 | 5.5 |\n", XY, ""),
        ("```csv\nx,y\n1,2\n2,4\n3,5.5\n```\n", XY, "below the table"),
        ("# made by hand\n# x y\n1 2\n2 4\n# later\n3 5.5\n", XY, "line 5"),
        ("1,5;2,5\n2,5;3,5\n", "V1=1.5|2.5 V2=2.5|3.5", "named V1"),
        ("id,tags,y\n1,a;b,2\n2,c;d,3\n", "id=1|2 tags=a;b|c;d y=2|3", ""),
        ("name\ty\nLee, A\t2\nRoy, B\t3\n", "name=Lee, A|Roy, B y=2|3", ""),
    ]);
}

#[test]
fn single_columns() {
    check(&[
        ("mass\n1,5\n2,25\n3\n", "mass=1.5|2.25|3", ""),
        ("mass\n1,5\n2,25\n", "mass=1.5|2.25", "--separator comma"),
        ("body mass\n1.5\n\n2\n", "body mass=1.5||2", ""),
        ("full name\nAnn Lee\nBo Roy\n", "full name=Ann Lee|Bo Roy", ""),
        (
            "when\n2024-01-02 10:00\n2024-01-03 11:30\n",
            "when=2024-01-02 10:00|2024-01-03 11:30",
            "",
        ),
        ("Trial\n\nmass\n1\n2\n3\nlost\n", "mass=1|2|3|", "lost"),
        ("4\n5\n", "V1=4|5", "named V1"),
    ]);
}

#[test]
fn aligned_columns_may_hold_spaces_and_blanks() {
    check(&[
        (
            "town        pop   area\nNew York    8.3    783\nParis              105\nLa Paz      0.8    472\n",
            "town=New York|Paris|La Paz pop=8.3||0.8 area=783|105|472",
            "",
        ),
        (
            "              mpg cyl\nMazda RX4    21.0   6\nValiant      18.1   6\nFiat 128 GT  32.4   4\n",
            "V1=Mazda RX4|Valiant|Fiat 128 GT mpg=21|18.1|32.4 cyl=6|6|4",
            "",
        ),
        (
            "body mass   wing span\n     12.5          30\n     14.0          33\n",
            "body mass=12.5|14 wing span=30|33",
            "",
        ),
    ]);
}

#[test]
fn titles_and_footnotes() {
    check(&[
        ("Trial 7, spring\n\nx,y\n1,2\n2,4\n3,5.5\n,\nSource: notes, 2024, p. 3\n", XY, "Source"),
        ("Trial 7,\nx,y\n1,2\n2,4\n3,5.5\n", XY, "Trial 7"),
        ("Site:,North\nRows:,3\nx,y\n1,2\n2,4\n3,5.5\n", XY, "2 lines above"),
        ("Exported,2024-01-05\nRows,3\n\nx,y\n1,2\n2,4\n3,5.5\n", XY, "2 lines above"),
        (
            "Study 3\nSee page\nOf 4\n2 columns\n7 8\nno more words\nnor here\n\nData:  x  y\n1 2\n2 4\n3 5.5\n",
            XY,
            "above",
        ),
        ("The \"big trial\nx,y\n1,2\n2,4\n3,5.5\n", XY, "above"),
        ("x,y\n\n1,2\n,\n2,4\n3,5.5\n", XY, "lines 2, 4"),
        ("x,y\n1,2\n2,4\n3,5.5\nTotal,11.5\n", XY, "--footer 0"),
        ("g,y\nTotal,1\nPart,2\nPart,3\nTotal,4\n", "g=Total|Part|Part|Total y=1|2|3|4", ""),
        ("g,y\na,1\nb,2\nc,\n", "g=a|b|c y=1|2|", ""),
        ("x,y\n1,lost\n2,4\n3,5\n", "x=1|2|3 y=|4|5", "row 1"),
        ("g,y\na,lost\nb,4\nc,5\n", "g=a|b|c y=|4|5", "row 1"),
        ("a,b,c,d\n1,,,\n2,3,4,5\n6,7,8,9\n", "a=1|2|6 b=|3|7 c=|4|8 d=|5|9", ""),
    ]);
}

#[test]
fn names() {
    check(&[
        ("\"x\" \"y\"\n\"a\" 1 2\n\"b\" 2 4\n", "V1=a|b x=1|2 y=2|4", "row names"),
        ("m,m,,m_2\n1,2,3,4\n", "m=1 m_3=2 V3=3 m_2=4", "m in column 2"),
        ("land,2019,2020\na,1,2\nb,3,4\n", "land=a|b 2019=1|3 2020=2|4", "--header no"),
        ("2019,5\n2020,6\n", "V1=2019|2020 V2=5|6", "--header yes"),
        ("x,y\n-,-\n1,2\n2,4\n3,5.5\n", XY, "units"),
        ("a;p\n0,5;$1,250\n", "a=0.5 p=1250", "ambiguous"),
        ("x,y\ns,m\n1,2\n2,4\n3,5.5\n", XY, "units"),
        (
            ",Before,,After,\nid,a,b,a,b\n1,2,3,4,5\n",
            "id=1 Before a=2 Before b=3 After a=4 After b=5",
            "above",
        ),
        ("\"body\nmass\",a`b\n1,2\n", "body mass=1 a'b=2", ""),
        ("x,y\n", "x= y=", "no rows"),
    ]);
    assert_eq!(read("t,d\ns,m\n1,2\n2,3\n").table.columns()[1].title(), "d (m)");
}

#[test]
fn quotes_and_ragged_rows() {
    check(&[
        (
            "a,b\n\"x \"\"y\"\"\",1\n\"two\nlines\",2\n5\" pipe,3\n",
            "a=x \"y\"|two\nlines|5\" pipe b=1|2|3",
            "",
        ),
        ("\"a\" \"b\"\n\"say \\\"hi\\\"\" 1\n\"c\" 2\n", "a=say \"hi\"|c b=1|2", ""),
        ("x,y\n1,2\n2,\"4\n3,5\n", "refused", "line 3"),
        ("x,y\n1,\"a\n2,b\n3,\"c\"\n", "refused", "line 2"),
        ("x,y\n1,2\n2,4,5\n3,5\n4,6\n", "refused", "line 3"),
        ("x,y,z\n1,2,3\n2,4\n3,5,6\n", "x=1|2|3 y=2|4|5 z=3||6", "line 3"),
        (" \n\n", "refused", "empty"),
        ("[{\"x\": 1}]", "refused", "JSON"),
    ]);
}

#[test]
fn every_guess_can_be_overruled() {
    let with =
        |text: &str, choices: &[(&str, &str)]| whole(&try_read(text, choices).unwrap().table);
    assert_eq!(with("1,2\n3,4\n", &[("header", "yes")]), "1=3 2=4");
    assert_eq!(with("a,b\nc,d\n", &[("header", "no")]), "V1=a|c V2=b|d");
    assert_eq!(with("a,b\nx,y\n1,2\n3,4\n5,6\n", &[("skip", "1"), ("footer", "1")]), "x=1|3 y=2|4");
    assert_eq!(with("x~y\n1~2\n", &[("separator", "~")]), "x=1 y=2");
    assert_eq!(with("x,y\n1,\"2\n", &[("quote", "none")]), "x=1 y=\"2");
    assert_eq!(with("x,y\n1,2\n2,4,5\n3,5\n", &[("overlong", "blank")]), "x=1||3 y=2||5");
    assert_eq!(with("x\ty\n1,234\t1\n", &[("decimal", "comma")]), "x=1.234 y=1");
    assert_eq!(with("d,y\n03/04/2024,1\n", &[("dates", "dmy")]), "d=2024-04-03 y=1");
    assert_eq!(with("g,y\nNorth,1\nnorth,2\n", &[("levels", "exact")]), "g=North|north y=1|2");
    assert_eq!(with("zip,y\n08123,1\nNA,2\n", &[("text", "zip")]), "zip=08123|NA y=1|2");
    assert!(try_read("x\n1\n", &[("header", "perhaps")]).is_err());
}

#[test]
fn encodings() {
    let utf16: Vec<u8> =
        "\u{feff}größe\ty\n1\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(shown(&read(&utf16).table, "größe"), "1");
    assert!(try_read(&utf16[2..], &[]).unwrap_err().to_string().contains("UTF-16"));
    let western = read(b"ann\xe9e,y\n1,2\n");
    assert_eq!(shown(&western.table, "année"), "1");
    assert!(notes(&western).contains("windows-125"));
    assert_eq!(
        shown(
            &try_read(b"ann\x8ee,y\n1,2\n", &[("encoding", "macintosh")]).unwrap().table,
            "année"
        ),
        "1"
    );
}

#[test]
fn limits_are_stated() {
    let refusal = |text: String| try_read(text, &[]).map(|_| ()).unwrap_err().message;
    assert!(refusal(format!("x\n{}", "1".repeat(limits::LINE_BYTES + 1))).contains("Line 2"));
    assert!(
        refusal(format!("{}\n", "1,".repeat(limits::COLUMNS + 1)).repeat(2)).contains("columns")
    );
    assert!(
        refusal(format!("{}z\n{}", "a,".repeat(5000), "1,2\n".repeat(30_000)))
            .contains("million cells")
    );
    assert!(residua_data::check_file_size(2_000_000_000).is_err());
}
