"""Model-labelled seed words from which the lexicon's gender probe generalises."""

MALE = {
    "en": """man men boy boys father dad daddy son brother uncle nephew husband king prince duke
        lord sir mr gentleman gentlemen guy lad grandfather grandson grandpa boyfriend monk priest
        pope emperor earl baron widower groom bridegroom bachelor stepfather papa fellow chap waiter
        businessman spokesman policeman salesman nobleman clergyman squire master mister friar
        abbot schoolboy headmaster patriarch tsar sultan knight""",
    "de": """Mann Junge Vater Sohn Bruder Onkel Neffe Ehemann König Prinz Herzog Herr Graf Fürst
        Großvater Opa Enkel Freund Mönch Papst Kaiser Witwer Bräutigam Knabe Bursche Kerl Lehrer
        Minister Präsident Arzt Bauer Richter Kanzler Bürgermeister Autor Sprecher Chef Student
        Nachbar Kollege Schüler Diener Knecht Ritter Gatte Vetter Schwager Wirt Trainer Pfarrer""",
}
FEMALE = {
    "en": """woman women girl girls mother mom mum daughter sister aunt niece wife queen princess
        duchess lady ladies madam madame mrs ms miss grandmother granddaughter grandma girlfriend
        nun empress countess baroness widow bride maid maiden mistress actress waitress hostess
        heroine goddess stepmother mama mamma lass businesswoman spokeswoman policewoman governess
        landlady housewife schoolgirl headmistress chairwoman congresswoman heiress damsel""",
    "de": """Frau Mädchen Mutter Tochter Schwester Tante Nichte Ehefrau Königin Prinzessin Herzogin
        Dame Gräfin Fürstin Großmutter Oma Enkelin Freundin Nonne Kaiserin Witwe Braut Fräulein
        Weib Magd Lehrerin Ministerin Präsidentin Ärztin Bäuerin Richterin Kanzlerin Autorin
        Bürgermeisterin Sprecherin Chefin Studentin Nachbarin Kollegin Schülerin Zofe Gattin
        Cousine Schwägerin Wirtin Trainerin Pfarrerin Mädel Mama Amme""",
}
MALE_NAMES = """John James Robert Michael William David Richard Joseph Thomas Charles Daniel Matthew
    Anthony Donald Steven Andrew Kenneth George Edward Brian Ronald Kevin Jason Jeffrey Gary Eric
    Stephen Larry Scott Benjamin Samuel Gregory Patrick Alexander Jack Dennis Henry Arthur Albert
    Harry Fred Ralph Walter Hugh Oliver Philip Edmund Jacob Isaac Ahmed Mohammed Ali Omar Carlos
    Juan Luis Pedro Pierre Jacques Giovanni Marco Ivan Vladimir Hans Karl Heinrich Friedrich Wilhelm
    Otto Fritz Klaus Jürgen Dieter Wolfgang Helmut Günter Uwe Stefan Andreas Matthias Lukas Felix
    Ludwig Franz Johann Georg Kurt Horst Jens Sven Bob Jim Joe Mike Dave Tony Nick Ted Raj
    Hiroshi"""
FEMALE_NAMES = """Mary Patricia Jennifer Linda Elizabeth Barbara Susan Jessica Sarah Karen Nancy
    Lisa Margaret Betty Sandra Ashley Dorothy Emily Donna Michelle Carol Amanda Melissa Deborah
    Laura Rebecca Sharon Cynthia Kathleen Amy Angela Helen Emma Nicole Ruth Catherine Rachel Julia
    Alice Jane Lucy Clara Edith Agnes Harriet Eleanor Charlotte Fatima Aisha Maria Carmen Sofia
    Isabella Marie Amelie Francesca Olga Natasha Ursula Helga Ingrid Monika Petra Sabine Brigitte
    Renate Gisela Claudia Katharina Johanna Luise Gertrud Hedwig Lena Leonie Greta Heike Birgit Anja
    Kate Sally Molly Annie Jenny Sue Priya Yoko Mia Olivia Chloe Hannah Eva Martha Lotte Frieda"""
SURNAMES = """Smith Johnson Brown Jones Miller Wilson Anderson Moore Thompson Harris Robinson Walker
    Young Wright Nguyen Garcia Rodriguez Chen Wang Patel Campbell Mitchell Roberts Phillips Evans
    Collins Edwards Murphy Rogers Cook Peterson Müller Schmidt Schneider Fischer Weber Meyer Wagner
    Becker Schulz Hoffmann Krüger Hartmann Lehmann Schulze Köhler Neumann Zimmermann Schwarz"""
EITHER = {
    "en": """person people teacher doctor nurse student friend child baby parent author writer
        president minister senator manager secretary lawyer judge engineer scientist artist singer
        driver farmer worker officer customer patient neighbor cousin colleague director assistant
        clerk cashier mechanic developer designer librarian receptionist housekeeper carpenter
        hairdresser guard soldier professor leader member owner user player victim spouse""",
    "de": """Person Mensch Kind Leute Gast Mitglied Opfer Baby Eltern Geschwister Lehrkraft Geisel
        Kinder Menschen Bürgerschaft Fachkraft Individuum Säugling Paar Familie""",
}
