from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="brief",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="sealed_error",
            field=models.BinaryField(null=True),
        ),
    ]
