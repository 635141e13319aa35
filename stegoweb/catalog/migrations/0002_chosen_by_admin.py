from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="languagemodel",
            name="chosen_by_admin",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="languagemodel",
            name="state",
            field=models.CharField(
                choices=[("enabled", "Enabled"), ("disabled", "Disabled")], default="enabled", max_length=8
            ),
        ),
    ]
